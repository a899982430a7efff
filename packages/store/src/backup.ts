import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { checkPages } from "./damage.js";
import type { Database } from "./database.js";
import { processGroups } from "./schema.js";

/** A copy made in several steps would start again whenever another process wrote between two. */
const ALL_PAGES = 2 ** 31 - 1;

/** Writes the database, as one commit left it, to a file that stands alone. No writer has to wait. */
export async function copyDatabase(db: Database, file: string): Promise<void> {
  await db.$client.backup(file, { progress: () => ALL_PAGES });
  const copy = new Sqlite(file);
  try {
    copy.pragma("journal_mode = DELETE");
    copy.pragma("synchronous = FULL");
    checkPages(copy);
    // These processes are the original's. A host that found them in a restored copy would end them.
    drizzle(copy).delete(processGroups).run();
  } finally {
    copy.close();
  }
}
