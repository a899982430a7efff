import type { Database } from "../database.js";

export function hookTables(_db: Database) {
  return {};
}
