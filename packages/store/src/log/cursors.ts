import { eq } from "drizzle-orm";
import { type Database, reader } from "../sqlite/statements.js";
import type { Log } from "./log.js";
import { notifyCursors } from "./schema.js";

export type NotifyCursor = typeof notifyCursors.$inferSelect;

/** How far through the log each `notify` target has been notified. */
export function cursorTable(db: Database, log: Log) {
  const all = reader(db, () => db.select().from(notifyCursors));

  /** It reads one page of the log at most, and leaves a longer search to the host. */
  function isBehind({ seq }: NotifyCursor): boolean {
    const { found, upTo } = log.milestones(seq);
    return upTo < log.end() || found.some(({ machine }) => machine === null);
  }

  return {
    all: (): NotifyCursor[] => all.all(),
    put(cursor: NotifyCursor): void {
      db.insert(notifyCursors)
        .values(cursor)
        .onConflictDoUpdate({ target: notifyCursors.target, set: cursor })
        .run();
    },
    remove(target: string): void {
      db.delete(notifyCursors).where(eq(notifyCursors.target, target)).run();
    },
    /** Whether a host that started now would have something to send, or to wait for. */
    needHost: (now: number): boolean =>
      all.all().some((it) => !(it.failure?.needsFix && it.failure.retryAt > now) && isBehind(it)),
    /** Whether there may be something that no host has yet tried to send. */
    haveNews: (): boolean => all.all().some((it) => !it.failure && isBehind(it)),
  };
}
