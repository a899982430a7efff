import { eq } from "drizzle-orm";
import type { Database } from "./database.js";
import { lazily } from "./prepared.js";
import { leases } from "./schema.js";

/** The line for the working copy. The first in it holds the lease. */
export function leaseTable(db: Database) {
  const all = lazily(() => db.select().from(leases).orderBy(leases.seq).prepare());
  return {
    line: (): string[] =>
      all()
        .all()
        .map(({ operation }) => operation),
    join(operation: string): void {
      db.insert(leases).values({ operation }).run();
    },
    leave(operation: string): void {
      db.delete(leases).where(eq(leases.operation, operation)).run();
    },
  };
}
