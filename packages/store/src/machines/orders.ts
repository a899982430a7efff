import type { Cause } from "@troupe/coordinator";
import { eq, type SQL } from "drizzle-orm";
import { type Database, param, reader } from "../sqlite/statements.js";
import { type GivenOrder, orders } from "./schema.js";

export interface StoredOrder extends GivenOrder {
  id: string;
  operation: string;
  settled: boolean;
  refusal: Cause | null;
}

/** Commands that people have given to chats owned by other machines. An order may arrive after its acknowledgement. */
export function orderTable(db: Database) {
  function selector(where: SQL) {
    const select = reader(db, () => db.select().from(orders).where(where).orderBy(orders.seq));
    return (value?: string): StoredOrder[] =>
      select
        .all({ value })
        .flatMap(({ given, seq: _, ...row }) => (given ? [{ ...given, ...row }] : []));
  }
  const byId = selector(eq(orders.id, param("value")));

  function put(row: typeof orders.$inferInsert, setWhere: SQL | undefined): void {
    db.insert(orders)
      .values(row)
      .onConflictDoUpdate({ target: orders.id, set: row, setWhere })
      .run();
  }

  return {
    of: selector(eq(orders.operation, param("value"))),
    pending: selector(eq(orders.settled, false)),
    /** An id is given once: a second order under it changes nothing. */
    give(id: string, operation: string, given: GivenOrder): void {
      if (byId(id).length > 0) return;
      put({ id, operation, given }, eq(orders.operation, operation));
    },
    settle(id: string, operation: string, refusal: Cause | undefined): void {
      const row = { id, operation, settled: true, refusal: refusal ?? null };
      put(row, eq(orders.operation, operation));
    },
    reopenAll(operation: string): void {
      const open = { settled: false, refusal: null };
      db.update(orders).set(open).where(eq(orders.operation, operation)).run();
    },
  };
}
