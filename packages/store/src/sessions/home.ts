import type { Database } from "../sqlite/statements.js";
import { home } from "./schema.js";

/** What distinguishes a database from a copy of it. */
export type Identity = Omit<typeof home.$inferSelect, "only">;

/** An identity that matches no file, so that a restored backup is treated as a copy. */
export const RESTORED: Identity = { inodes: "", birth: null };

export function homeTable(db: Database) {
  return {
    get: (): Identity | undefined =>
      db.select({ inodes: home.inodes, birth: home.birth }).from(home).get(),
    set(identity: Identity): void {
      db.insert(home)
        .values({ only: 1, ...identity })
        .onConflictDoUpdate({ target: home.only, set: identity })
        .run();
    },
  };
}
