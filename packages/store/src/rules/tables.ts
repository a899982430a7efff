import type { Database } from "../database.js";

export function ruleTables(_db: Database) {
  return {};
}
