/** A letter of a script that puts no space between words, or between a word and its particles. */
const UNSPACED =
  /(?=[\p{L}\p{N}])[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/gu;

export const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/** The text as it is indexed. Each `UNSPACED` letter becomes a word, so a phrase query finds any run of them. */
export function indexedForm(text: string): string {
  return /[^\0-\x7f]/.test(text) ? text.normalize("NFKC").replace(UNSPACED, " $& ") : text;
}

/** In lower case, and without the accents of Latin letters. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[a-z])[\u0300-\u036f]+/g, "")
    .normalize("NFC");

/** The different words of any text. */
export const wordsOf = (text: string): string[] => [...new Set(fold(text).match(WORD))];

/** A word as an FTS5 phrase. It holds no quotation mark, so nothing in it is query syntax. */
export const termOf = (word: string): string => `"${indexedForm(word)}"`;
