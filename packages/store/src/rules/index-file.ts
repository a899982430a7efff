import { rmSync } from "node:fs";
import { errorCode } from "@troupe/core";
import Sqlite from "better-sqlite3";

const BUSY_TIMEOUT_MS = 30_000;

const TABLES = `
  CREATE TABLE IF NOT EXISTS documents (
    seq INTEGER PRIMARY KEY, hash TEXT NOT NULL,
    id TEXT NOT NULL, kind TEXT NOT NULL, title TEXT NOT NULL, description TEXT NOT NULL, verb TEXT
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    id, title, verb, source, description, body,
    content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2'
  );
  CREATE TABLE IF NOT EXISTS edition (only INTEGER PRIMARY KEY, hash TEXT NOT NULL);`;

/**
 * The index has a file of its own: it is made from the declarations and can be made again, and a
 * long rebuild must not hold the workspace's write lock. A file that is no index is replaced.
 */
export function openIndexFile(file: string): Sqlite.Database {
  try {
    return open(file);
  } catch (error) {
    if (!isDamage(error)) throw error;
    rmSync(file, { force: true });
    return open(file);
  }
}

function isDamage(error: unknown): boolean {
  return /^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error) ?? "");
}

function open(file: string): Sqlite.Database {
  const sqlite = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    sqlite.exec(TABLES);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}
