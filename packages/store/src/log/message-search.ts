import type { Message } from "@troupe/coordinator";
import type { Database } from "../sqlite/statements.js";
import { fold, indexedForm, termOf, wordsOf } from "../sqlite/text-query.js";

export type Match = Pick<Message, "id" | "thread" | "kind">;

/** The index holds words as they are written. SQLite's stemmer then says which of them are forms of one word. */
const SCRATCH_TABLES = `
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.indexed_words USING fts5vocab(main, messages_text, row);
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.stemmed_words USING fts5(word, tokenize = 'porter');`;

const MATCHES = `messages_text CROSS JOIN messages ON messages.seq = messages_text.rowid
  WHERE messages_text MATCH ? AND NOT overruled`;

/** Stemming a word scans part of the index, so only this many words of a long query are stemmed. */
const MOST_STEMMED = 32;

/** `flush` writes the messages that wait for their commit. */
export function messageSearch({ $client: sqlite }: Database, flush: () => void) {
  let hasFunction = false;

  /** Indexes the messages added since the last call. Indexing is not part of a message's commit. */
  function index(): void {
    flush();
    if (!sqlite.prepare("SELECT 1 FROM unindexed_messages").get()) return;
    if (!hasFunction) sqlite.function("indexed_form", (body) => indexedForm(String(body)));
    hasFunction = true;
    sqlite.exec(
      "INSERT INTO messages_text (rowid, body) SELECT seq, indexed_form(body) FROM unindexed_messages",
    );
  }

  /** The indexed words that differ from this one only in their English ending. */
  function formsOf(word: string): string[] {
    if (!/^[a-z]{2,40}$/.test(word)) return [];
    sqlite.exec(`${SCRATCH_TABLES} DELETE FROM stemmed_words`);
    const start = word.slice(0, word.length < 6 ? 2 : 3);
    sqlite
      .prepare(
        "INSERT INTO stemmed_words SELECT term FROM indexed_words WHERE term BETWEEN ? AND ?",
      )
      .run(start, `${start}{`);
    return sqlite
      .prepare<[string], string>("SELECT word FROM stemmed_words WHERE stemmed_words MATCH ?")
      .pluck()
      .all(termOf(word));
  }

  /**
   * Finds the messages that hold every word of the text, whole or as a prefix. Messages that a round composed
   * are not indexed, since they only repeat others.
   */
  function search(text: string) {
    const words = wordsOf(text);
    if (words.length > 0) index();
    const forms = words.map((word, at) => (at < MOST_STEMMED ? formsOf(word) : []));
    // A whole word matches both the prefix term and an exact term, and so ranks above a match of the prefix alone.
    const either = (word: string, at: number) =>
      `(${[`${termOf(word)} *`, ...(forms[at] ?? []).map(termOf)].join(" OR ")})`;
    const query = words.map(either).join(" AND ") || '""';
    return {
      count: () => sqlite.prepare(`SELECT count(*) FROM ${MATCHES}`).pluck().get(query) as number,
      /** The best matches first, and the newest first among equals. Default: no limit. */
      best: (limit = -1) =>
        sqlite
          .prepare<[string, number], Match>(
            `SELECT id, thread, kind FROM ${MATCHES} ORDER BY bm25(messages_text), seq DESC LIMIT ?`,
          )
          .all(query, limit),
      excerptOf: (body: string) => excerpt(body, [...words, ...forms.flat()]),
    };
  }

  return { index, search };
}

const [BEFORE, LENGTH] = [50, 180];

/** The part of the body around the first of the words that it holds. */
function excerpt(body: string, words: readonly string[]): string {
  if (body.length <= LENGTH) return body;
  const from = Math.max(0, Math.min(placeOf(body, words) - BEFORE, body.length - LENGTH));
  const [hasBefore, hasAfter] = [from > 0, from + LENGTH < body.length];
  let part = body.slice(from, from + LENGTH);
  // A cut leaves no half of a word or of a character.
  if (hasBefore) part = `…${part.replace(/^(\S{0,20}\s|\p{Cs})/u, "")}`;
  return hasAfter ? `${part.replace(/(\s\S{0,20}|\p{Cs})$/u, "")}…` : part;
}

function placeOf(body: string, words: readonly string[]): number {
  const folded = fold(body);
  const places = (before: string) =>
    words.map((word) => folded.search(new RegExp(before + word, "u")));
  const at = [...places("(?<![a-z0-9])"), ...places("")].find((place) => place >= 0) ?? 0;
  if (folded.length === body.length) return at;
  // Folding has changed some lengths, so the place is found again in the body itself.
  let [low, high] = [0, body.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fold(body.slice(0, middle)).length < at) low = middle + 1;
    else high = middle;
  }
  return low;
}
