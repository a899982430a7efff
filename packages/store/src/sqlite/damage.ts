import Sqlite from "better-sqlite3";
import { customType } from "drizzle-orm/sqlite-core";

/** Damage that we find ourselves fails in the same way as damage that SQLite finds. */
export function damage(finding: string): Error {
  return new Sqlite.SqliteError(finding, "SQLITE_CORRUPT");
}

/** Reads every page, and throws if one is not as SQLite wrote it. */
export function checkPages(sqlite: Sqlite.Database): void {
  const finding = sqlite.pragma("quick_check(1)", { simple: true }) as string;
  if (finding !== "ok") throw damage(finding.split("\n").at(-1) as string);
}

/**
 * Closes without changing the file. The last connection to close checkpoints the write-ahead log unless it is
 * read-only, so a read-only connection is opened and closed last.
 */
export function closeUntouched(sqlite: Sqlite.Database): void {
  let reader: Sqlite.Database | undefined;
  try {
    reader = new Sqlite(sqlite.name, { readonly: true, timeout: 100 });
    reader.pragma("user_version");
  } catch {
    // Even if the reader fails on the damage, it already holds its lock, which is all that is needed.
  }
  sqlite.close();
  reader?.close();
}

/** SQLite has no checksums, so damage inside a value shows only when that is parsed. */
export function parseStored<T>(text: string, name: string): T {
  try {
    return JSON.parse(text);
  } catch {
    throw damage(`a stored ${name} is not JSON`);
  }
}

/** A column for a value that is kept as JSON text, or is null. */
export function optionalJson<T>(name: string) {
  const column = customType<{ data: T; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => JSON.stringify(value),
    fromDriver: (text) => parseStored(text, name),
  });
  return column(name);
}

export const json = <T>(name: string) => optionalJson<T>(name).notNull();
