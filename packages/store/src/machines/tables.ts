import type { State } from "@troupe/coordinator";
import type { Database } from "../database.js";
import { bindingTable, machineTable, problemTable } from "./binding.js";
import { frameTable, parkedTable } from "./inbox.js";
import { orderTable } from "./orders.js";
import { discardLost, placementTable } from "./placements.js";

/** What a workspace keeps in order to sync with other machines. */
export function syncTables(db: Database) {
  return {
    binding: bindingTable(db),
    machines: machineTable(db),
    problems: problemTable(db),
    frames: frameTable(db),
    parked: parkedTable(db),
    orders: orderTable(db),
    placements: placementTable(db),
    discardLost: (lost: State, winning: State, messages: string[]) =>
      discardLost(db, lost, winning, messages),
  };
}
