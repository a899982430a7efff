import type { Database } from "../database.js";

export function workflowTables(_db: Database) {
  return {};
}
