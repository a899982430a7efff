import type { State } from "@troupe/coordinator";
import { eq } from "drizzle-orm";
import type { Database } from "../database.js";
import { param, reader } from "../prepared.js";
import { messages, missed, sessions, threads } from "../schema.js";
import { placements } from "./schema.js";

export type Placement = Omit<typeof placements.$inferSelect, "operation">;

const NEVER_LEFT: Placement = { opener: null, away: false, untrusted: false };

export function placementTable(db: Database) {
  const select = reader(db, () =>
    db
      .select()
      .from(placements)
      .where(eq(placements.operation, param("operation"))),
  );
  return {
    of: (operation: string): Placement => select.get({ operation }) ?? NEVER_LEFT,
    put(operation: string, change: Partial<Placement>): void {
      const row = { ...change, operation };
      const target = placements.operation;
      db.insert(placements).values(row).onConflictDoUpdate({ target, set: row }).run();
    },
  };
}

/** Takes out of the tables what only a line of commits that has lost had put there. */
export function discardLost(db: Database, lost: State, winning: State, messageIds: string[]): void {
  for (const id of messageIds) db.delete(messages).where(eq(messages.id, id)).run();
  for (const id of lost.threads.keys()) {
    if (!winning.threads.has(id)) db.delete(threads).where(eq(threads.id, id)).run();
  }
  for (const id of lost.sessions.keys()) {
    if (!winning.sessions.has(id)) db.delete(sessions).where(eq(sessions.id, id)).run();
  }
  db.delete(missed).where(eq(missed.operation, lost.operation.id)).run();
}
