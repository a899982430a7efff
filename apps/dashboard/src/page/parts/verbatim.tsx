/** Control characters, and the marks that reorder a line. */
const HIDDEN = /(?![\t\n\r])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that would make a command look like another. */
export const visible = (text: string) =>
  text.replace(HIDDEN, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function Verbatim({ text }: { text: string }) {
  return <pre>{visible(text)}</pre>;
}
