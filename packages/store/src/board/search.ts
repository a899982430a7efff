import type { Item } from "@troupe/board";
import { sql } from "drizzle-orm";
import type { Database } from "../sqlite/statements.js";

const fold = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Cc}]+/gu, " ");

/** A bounded FTS5 query that every match satisfies. Words under three characters are not indexed, so are left out. */
function indexedPhrases(words: readonly string[]): string {
  return words
    .map((word) => [...word].slice(0, 64))
    .filter((characters) => characters.length >= 3)
    .slice(0, 16)
    .map((characters) => `"${characters.join("").replaceAll('"', '""')}"`)
    .join(" ");
}

/** A trigram index narrows the search; `instr` then checks for every word in full. */
export function itemSearch(db: Database) {
  return {
    index(seq: number, item: Item): void {
      const { id, type, title, description, dod, design, mentions, closeReason } = item;
      const notes = item.notes.map(({ text }) => text);
      const parts = [id, type, title, description, dod, design, ...notes, ...mentions, closeReason];
      const text = fold(parts.join(" "));
      db.run(sql`INSERT OR REPLACE INTO item_search (rowid, text) VALUES (${seq}, ${text})`);
    },

    /** The ids of the newest items that hold every word. No character has a special meaning. */
    find(text: string, limit: number): string[] {
      const words = fold(text).split(" ").filter(Boolean);
      const phrases = indexedPhrases(words);
      const narrowed = phrases ? sql`item_search MATCH ${phrases}` : sql`1`;
      const rows = db.all<{ id: string }>(sql`
        SELECT items.id FROM item_search CROSS JOIN items ON items.seq = item_search.rowid
        WHERE ${narrowed} AND NOT EXISTS (
          SELECT 1 FROM json_each(${JSON.stringify(words)}) WHERE instr(item_search.text, value) = 0
        )
        ORDER BY item_search.rowid DESC LIMIT ${limit}`);
      return rows.map(({ id }) => id);
    },
  };
}
