import { eq } from "drizzle-orm";
import type { Database } from "./database.js";
import { lazily, param } from "./prepared.js";
import { missed } from "./schema.js";

type Missed = typeof missed.$inferSelect;

/** Answers that came when the session that asked for them could not be woken. */
export function missedTable(db: Database) {
  const take = lazily(() =>
    db
      .delete(missed)
      .where(eq(missed.persona, param("persona")))
      .returning()
      .prepare(),
  );
  return {
    add(answer: Missed): void {
      db.insert(missed).values(answer).run();
    },
    /** Each is given once. */
    take: (persona: string): Missed[] => take().all({ persona }),
  };
}
