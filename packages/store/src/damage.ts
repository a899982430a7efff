import Sqlite from "better-sqlite3";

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
 * The last connection to close folds the write-ahead log into the file, unless it may only read. So
 * one that may only read is made the last.
 */
export function closeUntouched(sqlite: Sqlite.Database): void {
  let reader: Sqlite.Database | undefined;
  try {
    reader = new Sqlite(sqlite.name, { readonly: true });
    reader.pragma("user_version");
  } catch {
    // It has taken its lock by the time it finds the damage.
  }
  sqlite.close();
  reader?.close();
}
