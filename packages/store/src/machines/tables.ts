import { eq } from "drizzle-orm";
import { type Database, param, reader } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { bindingTable, machineTable, problemTable } from "./binding.js";
import { frameTable, parkedTable } from "./inbox.js";
import { orderTable } from "./orders.js";
import { placements } from "./schema.js";

export type Placement = Omit<typeof placements.$inferSelect, "operation">;

const NEVER_LEFT: Placement = { opener: null, away: false, untrusted: false, paused: false };

function placementTable(db: Database, transactions: Transactions) {
  const select = reader(db, () =>
    db
      .select()
      .from(placements)
      .where(eq(placements.operation, param("operation"))),
  );
  const notes = transactions.notes<unknown>();
  return {
    of: (operation: string): Placement =>
      notes.once(operation, () => select.get({ operation }) ?? NEVER_LEFT),
    put(operation: string, change: Partial<Placement>): void {
      const row = { ...change, operation };
      const target = placements.operation;
      db.insert(placements).values(row).onConflictDoUpdate({ target, set: row }).run();
      transactions.forgetNotes();
    },
  };
}

/** What a workspace keeps in order to sync with other machines. */
export function syncTables(db: Database, transactions: Transactions) {
  return {
    binding: bindingTable(db),
    machines: machineTable(db),
    problems: problemTable(db),
    frames: frameTable(db),
    parked: parkedTable(db),
    orders: orderTable(db),
    placements: placementTable(db, transactions),
  };
}
