import { and, eq, type SQL, sql } from "drizzle-orm";
import { operations } from "../operations/schema.js";
import type { Database } from "../sqlite/statements.js";
import { excluded, lazily, param, params, reader, writer } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { environments } from "./schema.js";

type Row = typeof environments.$inferSelect;

/** Which environment each operation runs in. The environment itself is only ever in a host's memory. */
export function environmentTable(db: Database, transactions: Transactions) {
  const select = reader(db, () =>
    db
      .select()
      .from(environments)
      .where(eq(environments.operation, param("operation"))),
  );
  const upsert = writer(db, () =>
    db
      .insert(environments)
      .values(params("operation", "key", "chosenAt", "differing"))
      .onConflictDoUpdate({
        target: environments.operation,
        set: {
          key: excluded("key"),
          chosenAt: excluded("chosen_at"),
          differing: excluded("differing"),
        },
      }),
  );
  const keysWhere = (condition: SQL) =>
    lazily(() =>
      db
        .selectDistinct({ key: environments.key })
        .from(operations)
        .innerJoin(environments, eq(environments.operation, operations.id))
        .where(and(eq(operations.open, true), condition))
        .prepare(),
    );
  const open = keysWhere(sql`1`);
  const queued = keysWhere(
    sql`(${operations.record} ->> '$.lease' = 'wanted' OR ${operations.id} IN (SELECT operation FROM outbox))`,
  );
  const ofRuns = lazily(() =>
    db
      .select({ key: environments.key })
      .from(environments)
      .where(sql`${environments.operation} IN (SELECT operation FROM outbox)`)
      .prepare(),
  );
  const notes = transactions.notes<Row | undefined>();
  return {
    get: (operation: string): Row | undefined =>
      notes.once(operation, () => select.get({ operation })),
    set(row: Row): void {
      upsert(row);
      notes.set(row.operation, row);
    },
    /** The environment keys of the open operations and runs. */
    keysInUse: (): string[] => [...open().all(), ...ofRuns().all()].map(({ key }) => key),
    /** The environment keys of the operations that wait for the working copy, or have a queued effect. */
    awaitedKeys: (): string[] =>
      queued()
        .all()
        .map(({ key }) => key),
  };
}
