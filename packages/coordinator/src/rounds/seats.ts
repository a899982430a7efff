import type { Channel } from "@troupe/declarations";
import { childrenOf } from "../queries.js";
import type { Message, Party, Round, Seat, State, Thread } from "../state.js";
import type { Contribution } from "../wording.js";

export const SUPERVISOR = "__channel__";

export type Seated = Thread & { seat: Seat };

export function supervisorOf({ id }: Thread): Party {
  return { kind: "round", thread: id, name: SUPERVISOR };
}

export function roundOf({ id, round }: Thread): Round {
  if (!round) throw new Error(`Thread ${id} has had no round`);
  return round;
}

/** The members' threads of a round, by default the newest, in the order they were opened. */
export function seatsOf(state: State, thread: Thread, round = roundOf(thread).number): Seated[] {
  return childrenOf(state, thread).filter((child): child is Seated => child.seat?.round === round);
}

/** Of these threads, those that were opened last. */
export function lastWave(seats: readonly Seated[]): Seated[] {
  return seats.filter(({ seat }) => seat.wave === seats.at(-1)?.seat.wave);
}

/** Whether a member's thread has been handed on, or its round is over. */
export function isHandedOn(state: State, { seat, parent }: Thread): boolean {
  const round = seat && state.threads.get(parent ?? "")?.round;
  return !!round && (round.wave !== seat.wave || round.phase !== "running");
}

/** A member that was not waited for contributes nothing. */
export function contributionsOf(
  channel: Channel,
  seats: readonly Seated[],
  message: (id: string) => Message,
): Contribution[] {
  return seats
    .filter(({ state }) => state === "answered" || state === "stale")
    .map(({ id, to, seat, answer }) => ({
      from: to,
      thread: id,
      ...(channel.steps.length > 0 && { step: seat.station, pass: seat.pass }),
      message: answer === null ? undefined : message(answer),
    }));
}
