// A message's body is stored once. Any other row whose text holds it is stored without it, and with
// a note of where it goes: the event that posts it, a message composed from it, a transcript's entry.

import { randomUUID } from "node:crypto";

/** For each body that was cut out: its offset in the text that remains, and its message's `seq`. */
export type Quotes = [offset: number, message: number][];

export interface Quotable {
  seq: number;
  text: string;
}

/** A shorter body is copied, since a reference to it would take as much room. */
export const SHORTEST_QUOTE = 24;
/** A failed search scans the whole text, so searching stops after this many. */
const MOST_MISSES = 8;

/** Cuts out each of the bodies that the text holds, looking for them in the order given. */
export function cutQuotes(text: string, bodies: readonly Quotable[]) {
  const quotes: Quotes = [];
  let kept = "";
  let from = 0;
  let misses = 0;
  for (const body of bodies) {
    const at = indexOfLong(text, body.text, from);
    if (at === -1) {
      if (++misses === MOST_MISSES) break;
      continue;
    }
    kept += text.slice(from, at);
    quotes.push([kept.length, body.seq]);
    from = at + body.text.length;
  }
  return quotes.length === 0 ? { text, quotes: null } : { text: kept + text.slice(from), quotes };
}

/**
 * A placeholder for a body while the rest is serialized. It is random and never leaves this file, so no text has it.
 */
const PLACE = randomUUID();

/** Serializes a value as JSON without the bodies in its strings. They are cut first, since escaping them is slow. */
export function cutQuotesFromJson(value: unknown, bodies: readonly Quotable[]) {
  if (bodies.length === 0) return { text: JSON.stringify(value), quotes: null };
  const found: number[] = [];
  let rest = bodies;
  const [first = "", ...parts] = JSON.stringify(value, (_, field) => {
    if (typeof field !== "string" || field.length < SHORTEST_QUOTE) return field;
    const { text, quotes } = cutQuotes(field, rest);
    if (!quotes) return field;
    for (const [, seq] of quotes) found.push(seq);
    rest = rest.slice(rest.findIndex(({ seq }) => seq === found.at(-1)) + 1);
    return restoreQuotes(text, quotes, () => PLACE);
  }).split(PLACE);
  let text = first;
  const quotes: Quotes = [];
  for (const [index, part] of parts.entries()) {
    quotes.push([text.length, found[index] as number]);
    text += part;
  }
  return { text, quotes: quotes.length > 0 ? quotes : null };
}

/**
 * Searches for a short prefix first, which usually finds the right place. For a long pattern, V8 builds
 * tables that cost more than the search itself.
 */
function indexOfLong(text: string, sought: string, from: number): number {
  const at = text.indexOf(sought.slice(0, SHORTEST_QUOTE), from);
  return at === -1 || text.slice(at, at + sought.length) === sought ? at : text.indexOf(sought, at);
}

export function restoreQuotes(
  text: string,
  quotes: Quotes | null,
  bodyOf: (message: number) => string,
): string {
  let whole = "";
  let from = 0;
  for (const [offset, message] of quotes ?? []) {
    whole += text.slice(from, offset) + bodyOf(message);
    from = offset;
  }
  return whole + text.slice(from);
}
