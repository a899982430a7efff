import { onceEach } from "@troupe/core";
import type { Hit, Item, Query } from "@troupe/registry";
import type Sqlite from "better-sqlite3";
import { fold, indexedForm, termOf, WORD, wordsOf } from "../sqlite/text-query.js";
import { type Edition, TEXTS } from "./index-writer.js";

/** The cost of a search grows with its words, so only this many words of a long query are used. */
const MAX_TERMS = 64;

/** A term with fewer matches than this is cheap to score, so it is never dropped as too common. */
const FEW = 1000;

/** The weights of id, title, verb, source, description and body. */
const SCORE = "-bm25(words, 8, 6, 3, 1, 4, 1)";
const ITEM = "id, kind, title, description, verb";
const WANTED = "(@kind IS NULL OR d.kind = @kind) AND (@verb IS NULL OR d.verb = @verb)";

type Row = Item & { score: number };

/** The unstemmed words, for prefix search. The index holds stems, and "migrat" does not begin with "migrati". */
const vocabularyOf = onceEach(({ documents }: Edition): string[] => {
  const words = new Set<string>();
  for (const document of documents.values())
    for (const field of TEXTS)
      for (const word of indexedForm(document[field]).match(WORD) ?? []) words.add(word);
  return [...new Set([...words].map(fold))].sort((a, b) => a.length - b.length);
});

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
  const size = sqlite.prepare<[], number>("SELECT count(*) FROM documents").pluck();
  const matchAfter = sqlite.prepare("SELECT 1 FROM words WHERE words MATCH ? LIMIT 1 OFFSET ?");

  /** Drops the terms that most documents hold. BM25 gives them no weight, yet they take longest to score. */
  function telling(terms: string[]): string[] {
    const most = Math.max(FEW, Math.ceil((size.get() ?? 0) / 2));
    return terms.filter((term) => !matchAfter.get(term, most));
  }

  /** A word that matches no document is treated as a prefix, and expanded to the words that begin with it. */
  function termsOf(text: string, edition: Edition): string[] {
    const meant = (word: string) =>
      matchAfter.get(termOf(word), 0)
        ? [word]
        : vocabularyOf(edition).filter((it) => it.startsWith(word));
    const words = wordsOf(text).slice(0, MAX_TERMS).map(meant);
    const share = Math.ceil(MAX_TERMS / words.length);
    return [...new Set(words.flatMap((some) => some.slice(0, share)))].map(termOf);
  }

  function rows({ text, kind, verb, limit }: Query, edition: Edition): Row[] {
    const wanted = { kind: kind ?? null, verb: verb ?? null, limit };
    if (text.trim() === "") return listing.all(wanted);
    const terms = termsOf(text, edition);
    const ranked = kind || verb ? amongWanted : amongAll;
    const holding = (any: string[]) =>
      any.length === 0 ? [] : ranked.all({ ...wanted, match: any.join(" OR ") });
    const found = terms.length > 1 ? holding(telling(terms)) : [];
    return found.length > 0 ? found : holding(terms);
  }

  return (query: Query, edition: Edition): Hit[] =>
    rows(query, edition).map(({ score, ...item }) => ({ score, item }));
}
