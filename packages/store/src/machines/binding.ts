import { eq } from "drizzle-orm";
import { type Database, reader } from "../sqlite/statements.js";
import { binding, machines, syncProblems } from "./schema.js";

export type Binding = typeof binding.$inferSelect;
export type KnownMachine = typeof machines.$inferSelect;

export function bindingTable(db: Database) {
  const select = reader(db, () => db.select().from(binding));
  return {
    get: (): Binding | undefined => select.get(),
    create: (row: typeof binding.$inferInsert): void => void db.insert(binding).values(row).run(),
    update: (change: Partial<Binding>): void => void db.update(binding).set(change).run(),
  };
}

export function machineTable(db: Database) {
  return {
    all: (): KnownMachine[] => db.select().from(machines).orderBy(machines.name, machines.id).all(),
    get: (id: string): KnownMachine | undefined =>
      db.select().from(machines).where(eq(machines.id, id)).get(),
    put(id: string, change: Partial<KnownMachine>): void {
      const row = { ...change, id };
      db.insert(machines).values(row).onConflictDoUpdate({ target: machines.id, set: row }).run();
    },
  };
}

/** Sync problems. There is at most one for each subject, so they cannot pile up. */
export function problemTable(db: Database) {
  const { subject, code, msg } = syncProblems;
  return {
    all: () => db.select({ code, msg }).from(syncProblems).orderBy(subject).all(),
    has: (about: string): boolean =>
      db.select({ code }).from(syncProblems).where(eq(subject, about)).get() !== undefined,
    set(about: string, problem: { code: string; msg: string }): void {
      const row = { subject: about, code: problem.code, msg: problem.msg };
      db.insert(syncProblems).values(row).onConflictDoUpdate({ target: subject, set: row }).run();
    },
    clear: (about: string): void => void db.delete(syncProblems).where(eq(subject, about)).run(),
  };
}
