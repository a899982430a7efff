import { eq } from "drizzle-orm";
import { type Database, excluded, param, params, reader, writer } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { lastRuns, missed } from "./schema.js";

type Missed = typeof missed.$inferSelect;

/** Answers that came when the session that asked for them could not be woken. */
export function missedTable(db: Database) {
  const ofPersona = eq(missed.persona, param("persona"));
  const select = reader(db, () => db.select().from(missed).where(ofPersona));
  const remove = writer(db, () => db.delete(missed).where(ofPersona));
  return {
    add(answer: Missed): void {
      db.insert(missed).values(answer).run();
    },
    /** Returns a persona's missed answers and deletes them, so each is reported once. */
    take(handle: string, scope?: string): Missed[] {
      const persona = inScope(handle, scope);
      const answers = select.all({ persona });
      if (answers.length > 0) remove({ persona });
      return answers;
    },
    dropAll(operation: string): void {
      db.delete(missed).where(eq(missed.operation, operation)).run();
    },
  };
}

/** The declaration that each persona's newest session was opened under. */
export function lastRunTable(db: Database, transactions: Transactions) {
  const select = reader(db, () =>
    db
      .select()
      .from(lastRuns)
      .where(eq(lastRuns.persona, param("persona"))),
  );
  const upsert = writer(db, () =>
    db
      .insert(lastRuns)
      .values(params("persona", "declaration"))
      .onConflictDoUpdate({
        target: lastRuns.persona,
        set: { declaration: excluded("declaration") },
      }),
  );
  const notes = transactions.notes<string | undefined>();
  const get = (persona: string): string | undefined =>
    notes.once(persona, () => select.get({ persona })?.declaration);
  return {
    get,
    set(persona: string, declaration: string): void {
      if (get(persona) === declaration) return;
      upsert({ persona, declaration });
      notes.set(persona, declaration);
    },
  };
}

/**
 * The key for a persona's missed answers, which hides them from other scopes. Handles have no spaces, so keys
 * cannot collide.
 */
export const inScope = (persona: string, scope: string | undefined): string =>
  scope === undefined ? persona : `${persona} ${scope}`;
