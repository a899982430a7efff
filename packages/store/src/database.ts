import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { errorCode, sha256, TroupeError } from "@troupe/core";
import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { homeTable, RESTORED } from "./sessions/home.js";
import { checkPages, closeUntouched, damage } from "./sqlite/damage.js";
import { underLock } from "./sqlite/lock.js";
import type { Database } from "./sqlite/statements.js";

/** "Trpe". It tells our database from another program's file of the same name. */
const APPLICATION_ID = 0x54727065;
const BUSY_TIMEOUT_MS = 30_000;
const SMALLEST_BYTES = 512;
/** Checking a larger file would slow every command. Its damage is found when the damaged page is read. */
const CHECKED_WHOLE_BYTES = 2 * 1024 * 1024;
const MIGRATIONS = new URL("./migrations/", import.meta.url);

/** Opens the file, creating and migrating it as needed. A foreign, newer or damaged file is left untouched. */
export function openDatabase(file: string, lockWaitMs = BUSY_TIMEOUT_MS): Database {
  const bytes = file === ":memory:" ? undefined : prepareFile(file);
  const sqlite = new Sqlite(file, { timeout: lockWaitMs });
  try {
    const migrations = migrationNames();
    const version = sqlite.transaction(() => checkedVersion(sqlite, migrations.length))();
    const mustMigrate = version < migrations.length;
    if (bytes !== undefined && (bytes <= CHECKED_WHOLE_BYTES || mustMigrate)) checkPages(sqlite);
    sqlite.pragma("synchronous = FULL");
    // Otherwise a savepoint's undo journal would spill into a temporary file.
    sqlite.pragma("temp_store = MEMORY");
    if (mustMigrate) migrate(sqlite, migrations);
    const db = drizzle(sqlite);
    // Only a backup is not in WAL mode. Mark it as restored, since it may have been copied over the original's inode.
    if (bytes !== undefined && !isWal(sqlite)) {
      homeTable(db).set(RESTORED);
      enableWal(sqlite, lockWaitMs);
    }
    return db;
  } catch (error) {
    closeUntouched(sqlite);
    throw error;
  }
}

/** Checks a whole file without migrating or changing it. `read` is called only if it is in the current format. */
export function inspectDatabase<T>(file: string, read: (db: Database) => T): T | undefined {
  prepareFile(file);
  // Read-only exactly if there is a write-ahead log: a read-only connection would leave a new log behind, and
  // a writable one would checkpoint an existing log into the file.
  const sqlite = new Sqlite(file, { readonly: existsSync(`${file}-wal`) });
  try {
    const newest = migrationNames().length;
    const version = checkedVersion(sqlite, newest);
    checkPages(sqlite);
    return version === newest ? read(drizzle(sqlite)) : undefined;
  } finally {
    sqlite.close();
  }
}

/** Whether the file is as `copyDatabase` wrote it, and has not been opened since. */
export function isBackup(file: string): boolean {
  const sqlite = new Sqlite(file);
  try {
    return !isWal(sqlite);
  } finally {
    sqlite.close();
  }
}

const isWal = (sqlite: Sqlite.Database) =>
  sqlite.pragma("journal_mode", { simple: true }) === "wal";

/** Oldest first. A database's version is the number of migrations that have been applied to it. */
function migrationNames(): string[] {
  return readdirSync(MIGRATIONS)
    .filter((name) => name.endsWith(".sql"))
    .sort();
}

/** The size of the file, which is created if there is none. */
function prepareFile(file: string): number {
  if (!existsSync(file)) underLock(`${file}.lock`, () => existsSync(file) || create(file));
  const { size } = statSync(file);
  // SQLite would treat so short a file as a new database, and delete its write-ahead log.
  if (size < SMALLEST_BYTES) throw damage(`it holds only ${size} bytes`);
  return size;
}

/** The file is renamed into place with its header written, so an empty database file always means lost content. */
function create(file: string): void {
  const draft = `${file}.new`;
  // A log without its database belongs to a database that was moved away, and would corrupt the new one.
  for (const stale of [`${draft}-journal`, `${file}-wal`, `${file}-shm`]) {
    rmSync(stale, { force: true });
  }
  writeFileSync(draft, "", { mode: 0o600 });
  const sqlite = new Sqlite(draft);
  try {
    sqlite.pragma("journal_mode = WAL");
  } finally {
    sqlite.close();
  }
  renameSync(draft, file);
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
  sqlite
    .function("sha256", (text) => sha256(String(text)))
    .transaction(() => {
      for (const name of migrations.slice(checkedVersion(sqlite, migrations.length))) {
        sqlite.exec(readFileSync(new URL(name, MIGRATIONS), "utf8"));
      }
      sqlite.pragma(`application_id = ${APPLICATION_ID}`);
      sqlite.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

/**
 * A restored backup has to be switched to WAL mode. This retries, because SQLite does not wait when two
 * connections switch at once: it fails one, to avoid a deadlock.
 */
function enableWal(sqlite: Sqlite.Database, lockWaitMs: number): void {
  const deadline = Date.now() + lockWaitMs;
  for (;;) {
    try {
      sqlite.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (errorCode(error) !== "SQLITE_BUSY" || Date.now() > deadline) throw error;
    }
  }
}

/** A copy made in several steps would start again whenever another process wrote between two. */
const ALL_PAGES = 2 ** 31 - 1;

/** Writes a consistent snapshot of the database to a self-contained file, without blocking writers. */
export async function copyDatabase(db: Database, file: string): Promise<void> {
  await db.$client.backup(file, { progress: () => ALL_PAGES });
  const copy = new Sqlite(file);
  try {
    copy.pragma("journal_mode = DELETE");
    copy.pragma("synchronous = FULL");
    checkPages(copy);
  } finally {
    copy.close();
  }
}

/** Gives the pages that hold nothing back to the file system. Other writers wait meanwhile. */
export function shrinkDatabase({ $client: sqlite }: Database): void {
  if (sqlite.pragma("freelist_count", { simple: true }) !== 0) {
    // `VACUUM` makes a temporary copy of all live data, which may not fit in memory.
    sqlite.pragma("temp_store = FILE");
    try {
      sqlite.exec("VACUUM");
    } finally {
      sqlite.pragma("temp_store = MEMORY");
    }
  }
  sqlite.pragma("wal_checkpoint(TRUNCATE)");
}
