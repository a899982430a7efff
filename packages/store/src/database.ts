import { closeSync, existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { errorCode, TroupeError } from "@troupe/core";
import Sqlite from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

/** "Trpe". It tells our database from another program's file of the same name. */
const APPLICATION_ID = 0x54727065;
const BUSY_TIMEOUT_MS = 30_000;
const MIGRATIONS = new URL("./migrations/", import.meta.url);

/** Opens the file, creating and migrating it as needed. One that is not ours to open is left as it is. */
export function openDatabase(file: string): Database {
  // Closing a descriptor drops this process's locks on the file, so one that exists is not opened.
  if (file !== ":memory:" && !existsSync(file)) closeSync(openSync(file, "a", 0o600));
  const sqlite = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    const migrations = readdirSync(MIGRATIONS)
      .filter((name) => name.endsWith(".sql"))
      .sort();
    const version = sqlite.transaction(() => checkedVersion(sqlite, migrations.length))();
    sqlite.pragma("synchronous = FULL");
    if (version < migrations.length) migrate(sqlite, migrations);
    return drizzle(sqlite);
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function checkedVersion(sqlite: Sqlite.Database, newest: number): number {
  const version = sqlite.pragma("user_version", { simple: true }) as number;
  const ours = sqlite.pragma("application_id", { simple: true }) === APPLICATION_ID;
  if (!ours && sqlite.prepare("SELECT 1 FROM sqlite_schema").get()) {
    throw new TroupeError(
      "conflict",
      "foreign_database",
      `${sqlite.name} belongs to another program, and was left as it is. Move it away to use Troupe here.`,
    );
  }
  if (version > newest) {
    throw new TroupeError(
      "conflict",
      "database_too_new",
      `${sqlite.name} was written by a newer release of Troupe (format ${version}; this one reads up to ${newest}), ` +
        "and was left as it is. Upgrade Troupe.",
    );
  }
  return version;
}

/** The version is read again under the write lock, so of several first commands only one migrates. */
function migrate(sqlite: Sqlite.Database, migrations: string[]): void {
  enableWal(sqlite);
  sqlite
    .transaction(() => {
      for (const name of migrations.slice(checkedVersion(sqlite, migrations.length))) {
        sqlite.exec(readFileSync(new URL(name, MIGRATIONS), "utf8"));
      }
      sqlite.pragma(`application_id = ${APPLICATION_ID}`);
      sqlite.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

/** SQLite does not wait when two connections switch to WAL at once: it fails one, to avoid a deadlock. */
function enableWal(sqlite: Sqlite.Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      sqlite.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (errorCode(error) !== "SQLITE_BUSY" || Date.now() > deadline) throw error;
    }
  }
}
