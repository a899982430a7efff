import type { Timing } from "./times.js";

export interface Cause {
  code: string;
  msg: string;
}

/** A schedule as one machine follows it. */
export interface ScheduleState extends Timing {
  name: string;
  /** Only times after this instant can still fire. */
  after: number;
  /** Why a time that has come has not fired. It is tried again. */
  held: { time: number; cause: Cause } | null;
}

export type Outcome =
  | { kind: "fired" }
  /** `behind` is the schedule's earlier operation, which was still open. */
  | { kind: "skipped"; behind: string }
  | { kind: "elsewhere"; machine: string };

export type ScheduleFact =
  | { type: "schedule-set"; name: string; timing: Timing; after: number }
  | { type: "schedule-removed"; name: string }
  | { type: "time-held"; name: string; time: number; cause: Cause }
  | { type: "time-settled"; name: string; time: number; outcome: Outcome };

export type Command =
  /** A schedule that is new, or has other times now, counts from `since`. */
  | { type: "follow"; name: string; timing: Timing; since: number }
  | { type: "remove" }
  | {
      type: "take-time";
      time: number;
      /** The other machine that the time belongs to. */
      machine?: string | undefined;
      /** Why no operation can be opened here. */
      obstacle?: Cause | undefined;
    };

interface Context {
  now: number;
  isSettled(time: number): boolean;
  /** The schedule's operation that is still open, on whichever machine. */
  openOperation(): string | undefined;
}

/** A command that repeats yields no facts, so a time is settled once however often it is taken. */
export function decide(
  state: ScheduleState | undefined,
  command: Command,
  context: Context,
): { facts: ScheduleFact[]; state: ScheduleState | undefined } {
  const fact = factOf(state, command, context);
  return fact ? { facts: [fact], state: evolve(state, fact) } : { facts: [], state };
}

function factOf(
  state: ScheduleState | undefined,
  command: Command,
  { now, isSettled, openOperation }: Context,
): ScheduleFact | undefined {
  if (command.type === "follow") {
    const { name, timing, since } = command;
    const isSame = state?.cron === timing.cron && state.timezone === timing.timezone;
    if (!isSame) return set({ name, ...timing }, Math.min(since, now));
    // A clock that was a year ahead would otherwise silence the schedule for a year.
    return state.after > now ? set(state, now) : undefined;
  }
  if (!state) return undefined;
  const { name } = state;
  if (command.type === "remove") return { type: "schedule-removed", name };

  const { time, machine, obstacle } = command;
  if (time <= state.after) return undefined;
  // The clock was set back, and this time has already been settled.
  if (isSettled(time)) return set(state, time);
  const settled = (outcome: Outcome) => ({ type: "time-settled" as const, name, time, outcome });
  if (machine !== undefined) return settled({ kind: "elsewhere", machine });
  const behind = openOperation();
  if (behind !== undefined) return settled({ kind: "skipped", behind });
  if (!obstacle) return settled({ kind: "fired" });
  // Each `time-held` fact notifies a person, so the same cause is not recorded again.
  if (obstacle.code === state.held?.cause.code) return undefined;
  return { type: "time-held", name, time: state.held?.time ?? time, cause: obstacle };
}

function set({ name, cron, timezone }: Timing & { name: string }, after: number): ScheduleFact {
  return { type: "schedule-set", name, timing: { cron, timezone }, after };
}

function evolve(state: ScheduleState | undefined, fact: ScheduleFact): ScheduleState | undefined {
  switch (fact.type) {
    case "schedule-set":
      return { name: fact.name, ...fact.timing, after: fact.after, held: null };
    case "schedule-removed":
      return undefined;
    case "time-held":
      return state && { ...state, held: { time: fact.time, cause: fact.cause } };
    case "time-settled":
      return state && { ...state, after: fact.time, held: null };
  }
}
