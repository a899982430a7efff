import type { Hit, Item, Query } from "@troupe/registry";
import type Sqlite from "better-sqlite3";
import { termsOf } from "../text-query.js";

/** The cost of a search grows with its words, so those of a pasted page are not all used. */
const MAX_TERMS = 64;

/** The weights of id, title, verb, source, description and body. */
const SCORE = "-bm25(words, 8, 6, 3, 1, 4, 1)";
const ITEM = "id, kind, title, description, verb";
const WANTED = "(@kind IS NULL OR d.kind = @kind) AND (@verb IS NULL OR d.verb = @verb)";

type Row = Item & { score: number };

export function indexReader(sqlite: Sqlite.Database) {
  const ranking = (matches: string) =>
    sqlite.prepare<object, Row>(`
      SELECT score, ${ITEM} FROM (
        SELECT words.rowid AS seq, ${SCORE} AS score FROM ${matches}
        ORDER BY score DESC LIMIT @limit
      ) CROSS JOIN documents USING (seq) ORDER BY score DESC, id`);
  const amongAll = ranking("words WHERE words MATCH @match");
  const amongWanted = ranking(
    `words CROSS JOIN documents d ON d.seq = words.rowid WHERE words MATCH @match AND ${WANTED}`,
  );
  const listing = sqlite.prepare<object, Row>(
    `SELECT 0 AS score, ${ITEM} FROM documents d WHERE ${WANTED} ORDER BY id LIMIT @limit`,
  );

  function rows({ text, kind, verb, limit }: Query): Row[] {
    const wanted = { kind: kind ?? null, verb: verb ?? null, limit };
    if (text.trim() === "") return listing.all(wanted);
    const terms = [...new Set(termsOf(text.toLowerCase()))].slice(0, MAX_TERMS);
    if (terms.length === 0) return [];
    const ranked = kind || verb ? amongWanted : amongAll;
    return ranked.all({ ...wanted, match: terms.join(" OR ") });
  }

  return (query: Query): Hit[] => rows(query).map(({ score, ...item }) => ({ score, item }));
}
