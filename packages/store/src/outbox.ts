import type { Effect } from "@troupe/coordinator";
import type { WorkflowEffect } from "@troupe/workflows";
import { eq, sql } from "drizzle-orm";
import type { Database } from "./database.js";
import { lazily, param, params, reader, writer } from "./prepared.js";
import { outbox } from "./schema.js";

export interface QueuedEffect {
  /** For a workflow's effect, the id of its instance. */
  operation: string;
  effect: Effect | WorkflowEffect;
}

export function outboxTable(db: Database) {
  const all = reader(db, () => db.select().from(outbox).orderBy(outbox.seq));
  const first = reader(db, () => db.select({ seq: outbox.seq }).from(outbox));
  // As one value: a round has an effect for each member, and a row costs more than its key.
  const keys = lazily(() =>
    db
      .select({ keys: sql<string>`json_group_array(${outbox.key})` })
      .from(outbox)
      .where(eq(outbox.operation, param("operation")))
      .prepare(),
  );
  const insert = writer(db, () => db.insert(outbox).values(params("key", "operation", "effect")));
  const remove = writer(db, () => db.delete(outbox).where(eq(outbox.key, param("key"))));
  return {
    /** In the order they were queued. */
    pending: (): QueuedEffect[] => all.all(),
    isEmpty: (): boolean => first.get() === undefined,
    /** Makes these the operation's effects. One that is already queued keeps its place. */
    set(operation: string, effects: readonly QueuedEffect["effect"][]): void {
      const stale = new Set<string>(JSON.parse(keys().get({ operation })?.keys ?? "[]"));
      for (const effect of effects) {
        if (!stale.delete(effect.key)) insert({ key: effect.key, operation, effect });
      }
      for (const key of stale) remove({ key });
    },
  };
}
