import { timeText } from "@troupe/core";
import { dueTime, nextTime, type ScheduleFact } from "@troupe/schedules";
import type { Sender } from "../chat/context.js";
import { commitToSchedule } from "./commit.js";
import { type Declared, readSchedules } from "./declared.js";
import { type Claims, takeTime } from "./fire.js";

/** Follows `schedules` for the daemon. All that must outlast a crash is in the database. */
export class Scheduler {
  #declared: Declared | undefined;
  #lookedAt: number | undefined;

  constructor(
    /** Gives the daemon as a sender, with the key and the environment that it has now. */
    readonly sender: () => Sender,
    readonly claims: Claims,
    readonly log: (event: string, details: Record<string, unknown>) => void,
  ) {}

  /** Reads the file and fires what is due. Returns the earliest next time of any schedule. */
  async look(): Promise<number> {
    const { storage } = this.sender();
    const { store, clock } = storage;
    const declared = await this.#followFile();
    const now = clock.now();
    const states = store.schedules.all().filter(({ name }) => declared.has(name));
    const takings = await Promise.allSettled(
      states.map((state) => this.#take(state.name, dueTime(state, now))),
    );
    for (const taking of takings) if (taking.status === "rejected") throw taking.reason;
    return Math.min(...states.map((it) => nextTime(it, now) ?? Number.POSITIVE_INFINITY));
  }

  /** Gives the names of the schedules. A file with an error leaves them as they were. */
  async #followFile(): Promise<Set<string>> {
    const { storage, declarations } = this.sender();
    const [before, now] = [this.#declared, storage.clock.now()];
    // An edit counts from the previous check, since a scheduled time may have passed between the edit and now.
    const since = this.#lookedAt ?? now;
    this.#declared = await readSchedules(declarations, before);
    this.#lookedAt = now;

    const stored = storage.store.schedules.all();
    const schedules = this.#declared.schedules ?? stored;
    for (const { name, cron, timezone } of schedules)
      commitToSchedule(storage, name, { type: "follow", name, timing: { cron, timezone }, since });
    const names = new Set(schedules.map(({ name }) => name));
    for (const { name } of stored) {
      // Editors and git leave the file empty for a moment, so a schedule is removed only if two checks in a row miss
      // it.
      const wasGone = before?.schedules?.every((it) => it.name !== name);
      if (wasGone && !names.has(name)) commitToSchedule(storage, name, { type: "remove" });
    }
    return names;
  }

  async #take(name: string, time: number | undefined): Promise<void> {
    if (time === undefined) return;
    const sender = this.sender();
    const fact = await takeTime(sender, this.claims, name, time);
    if (!fact) return;
    this.#tell(fact);
    // The host may be another process.
    await sender.host.attend();
  }

  #tell(fact: ScheduleFact): void {
    if (!("time" in fact)) return;
    const about = { schedule: fact.name, due: timeText(fact.time) };
    if (fact.type === "time-held") {
      this.log("schedule_held", { ...about, code: fact.cause.code, error: fact.cause.msg });
    } else {
      const { kind, ...details } = fact.outcome;
      this.log(`schedule_${kind}`, { ...about, ...details });
    }
  }
}
