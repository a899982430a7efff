import type { Operation } from "@troupe/coordinator";
import { eq, sql } from "drizzle-orm";
import { type Database, lazily, reader } from "../sqlite/statements.js";
import type { Operations } from "./operations.js";
import { leases, operations } from "./schema.js";

/** The line for the working copy. The first in it holds the lease. */
export function leaseTable(db: Database, states: Pick<Operations, "flush">) {
  const all = reader(db, () => db.select().from(leases).orderBy(leases.seq));
  const places = lazily(() =>
    db
      .select({
        id: operations.id,
        lease: sql<Operation["lease"]>`${operations.record} ->> '$.lease'`,
        chain: sql<string>`${operations.record} ->> '$.chain.id'`,
      })
      .from(leases)
      .innerJoin(operations, eq(operations.id, leases.operation))
      .orderBy(leases.seq)
      .prepare(),
  );
  return {
    /** The line, with each operation's lease and chain, read without loading any operation. */
    places() {
      states.flush();
      return places().all();
    },
    firstPlace() {
      states.flush();
      return places().get();
    },
    line: (): string[] => all.all().map(({ operation }) => operation),
    join(operation: string): void {
      db.insert(leases).values({ operation }).run();
    },
    leave(operation: string): void {
      db.delete(leases).where(eq(leases.operation, operation)).run();
    },
  };
}
