import { sha256 } from "@troupe/core";
import type { SearchDocument } from "@troupe/registry";
import type Sqlite from "better-sqlite3";
import { indexedForm } from "../sqlite/text-query.js";

/** Adding this many documents fragments the index, and searches are quicker once its segments are merged. */
const MANY = 1000;

/** Part of each hash. Raise it when texts are indexed differently, and all are indexed again. */
const FORM = 2;

export const TEXTS = ["id", "title", "source", "description", "body"] as const;

/** One set of documents, each under the hash of its content. */
export interface Edition {
  hash: string;
  documents: ReadonlyMap<string, SearchDocument>;
}

export function editionOf(all: readonly SearchDocument[]): Edition {
  const documents = new Map(
    all.map((document) => [sha256(FORM + JSON.stringify(document)), document]),
  );
  return { hash: sha256([...documents.keys()].join()), documents };
}

/** Makes the index hold this edition, and returns how many documents it had to add or remove. */
export function writeEdition(sqlite: Sqlite.Database, { hash, documents }: Edition): number {
  const rows = sqlite.prepare<[], [string, number]>("SELECT hash, seq FROM documents").raw().all();
  const stored = new Map(rows);
  const gone = rows.filter(([key]) => !documents.has(key));
  const added = [...documents].filter(([key]) => !stored.has(key));

  const removeRow = sqlite.prepare("DELETE FROM documents WHERE seq = ?");
  const removeWords = sqlite.prepare("DELETE FROM words WHERE rowid = ?");
  for (const [, seq] of gone) {
    removeRow.run(seq);
    removeWords.run(seq);
  }

  const addRow = sqlite.prepare(`INSERT INTO documents (hash, id, kind, title, description, verb)
    VALUES (@hash, @id, @kind, @title, @description, @verb)`);
  const addWords =
    sqlite.prepare(`INSERT INTO words (rowid, id, title, verb, source, description, body)
    VALUES (@seq, @id, nullif(@title, @id), @verb, @source, @description, @body)`);
  for (const [key, document] of added) {
    const { lastInsertRowid } = addRow.run({ ...document, hash: key });
    const texts = TEXTS.map((field) => [field, indexedForm(document[field])]);
    addWords.run({ ...document, ...Object.fromEntries(texts), seq: BigInt(lastInsertRowid) });
  }
  if (added.length >= MANY) sqlite.exec("INSERT INTO words (words) VALUES ('optimize')");

  sqlite.prepare("INSERT OR REPLACE INTO edition (only, hash) VALUES (1, ?)").run(hash);
  return gone.length + added.length;
}
