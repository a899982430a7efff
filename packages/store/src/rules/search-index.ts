import { rmSync } from "node:fs";
import { errorCode } from "@troupe/core";
import type { Query, SearchIndex } from "@troupe/registry";
import Sqlite from "better-sqlite3";
import { indexReader } from "./index-reader.js";
import { editionOf, writeEdition } from "./index-writer.js";

/**
 * Processes share the file, and may hold different registries. A search therefore first makes sure,
 * in its own transaction, that the file holds the documents that this process last gave it.
 */
export function openSearchIndex(file: string): SearchIndex {
  const sqlite = openIndexFile(file);
  const find = indexReader(sqlite);
  const storedHash = sqlite.prepare("SELECT hash FROM edition").pluck();
  let edition = editionOf([]);

  const isCurrent = () => storedHash.get() === edition.hash;
  const write = sqlite.transaction(() => writeEdition(sqlite, edition));
  const findIfCurrent = sqlite.transaction((query: Query) => isCurrent() && find(query, edition));
  const writeAndFind = sqlite.transaction((query: Query) => {
    write();
    return find(query, edition);
  });

  return {
    update(documents) {
      edition = editionOf(documents);
      return isCurrent() ? 0 : write.immediate();
    },
    search: (query) => findIfCurrent(query) || writeAndFind.immediate(query),
    close: () => void sqlite.close(),
  };
}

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
