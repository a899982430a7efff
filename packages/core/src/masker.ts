import { maskOf, type Secret, type TextFilter } from "./secrets.js";

/** Secrets that may change while they are in use. */
export interface Secrets {
  /** Checks the secrets' sources and returns a masker for them. Use it to mask many texts at once. */
  current(): Masker;
  mask(text: string): string;
  /** For a text that comes in chunks. */
  filter(): TextFilter;
}

interface Match {
  start: number;
  end: number;
  /** Undefined for a mask that is already there. */
  name: string | undefined;
}

/**
 * Replaces values with `[secret NAME]`, in time linear in the text. A value of several lines gets a mask
 * on each, so every line keeps its number. Masking a text again changes nothing.
 */
export class Masker {
  /** Of two names for one value, the first is shown. */
  constructor(readonly secrets: readonly Secret[] = []) {}

  readonly mask = (text: string): string => {
    const matches = this.#matchesIn(text);
    return matches.length === 0 ? text : replaced(text, matches, 0, text.length).masked;
  };

  /** Masks every key and text in plain data. What holds no secret is given back as it is. */
  readonly maskAll = <T>(data: T): T => {
    if (this.secrets.length === 0) return data;
    if (typeof data === "string") return this.mask(data) as T;
    if (typeof data !== "object" || data === null) return data;
    const entries = Object.entries(data);
    const masked = entries.map(([key, value]) => [this.mask(key), this.maskAll(value)] as const);
    if (masked.every(([key, value], n) => key === entries[n]?.[0] && value === entries[n][1]))
      return data;
    return (Array.isArray(data) ? masked.map(([, it]) => it) : Object.fromEntries(masked)) as T;
  };

  /** For a record of ours, whose keys and other fields must stay what they are. */
  readonly maskFields = <T extends object>(record: T, fields: readonly (keyof T)[]): T => {
    const copy = { ...record };
    for (const field of fields) if (field in copy) copy[field] = this.maskAll(copy[field]);
    return copy;
  };

  /**
   * Masks one chunk of a stream. The first `done` characters of `text` have already been output. The returned `rest`
   * may be the start of a secret, and must be passed again in front of the next chunk.
   */
  maskStart(text: string, done: number): { masked: string; rest: string; done: number } {
    const { plain, placeOf } = asSeen(text);
    const open = this.secrets.reduce(
      (at, { value }) => Math.min(at, openAt(plain, value)),
      plain.length,
    );
    const held = placeOf(open);
    // A run of zero bytes, as in a disk image, must not be held back without end.
    const until = text.length - held > (plain.length - open) * MOST_UNSEEN ? text.length : held;
    const { masked, end } = replaced(text, this.#matchesIn(text), done, until);
    return { masked, rest: text.slice(until), done: end - until };
  }

  /** Like `maskStart`, for the last chunk. */
  maskEnd(text: string, done: number): string {
    return replaced(text, this.#matchesIn(text), done, text.length).masked;
  }

  /** In order, and the longest first of those that start together. They may overlap. */
  #matchesIn(text: string): Match[] {
    const matches: Match[] = [];
    const { plain, placeOf } = asSeen(text);
    const find = (value: string, name?: string) => {
      for (let at = plain.indexOf(value); at !== -1; at = plain.indexOf(value, at + value.length))
        matches.push({ start: placeOf(at), end: placeOf(at + value.length - 1) + 1, name });
    };
    for (const { name, value } of this.secrets) find(value, name);
    if (matches.length === 0) return matches;
    for (const name of new Set(this.secrets.map(({ name }) => name))) find(maskOf(name));
    return matches.sort((a, b) => a.start - b.start || b.end - a.end);
  }
}

/** Colour codes, the last of which may be unfinished, and the zero bytes of UTF-16 that is printed raw. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what is sought
const UNSEEN = /\0+|\x1b\[[\d;:]*[mK]|\x1b(?:\[[\d;:]*)?$/g;
/** The most invisible characters that are held back for each character of a possible secret. */
const MOST_UNSEEN = 64;

/** The text without colour codes and zero bytes, and where each remaining character is in the original. */
function asSeen(text: string): { plain: string; placeOf(index: number): number } {
  if (!text.includes("\0") && !text.includes("\x1b")) return { plain: text, placeOf: (it) => it };
  const plain = text.replace(UNSEEN, "");
  let places: Uint32Array | undefined;
  const placeOf = (index: number) => {
    if (index === plain.length) return text.length;
    places ??= placesIn(text, plain.length);
    return places[index] as number;
  };
  return { plain, placeOf };
}

function placesIn(text: string, count: number): Uint32Array {
  const places = new Uint32Array(count);
  let [next, at] = [0, 0];
  for (const { index, 0: unseen } of text.matchAll(UNSEEN)) {
    while (at < index) places[next++] = at++;
    at += unseen.length;
  }
  while (at < text.length) places[next++] = at++;
  return places;
}

/** Masks the text from `from` to `until`, or to the end of a match that crosses `until`. */
function replaced(text: string, matches: readonly Match[], from: number, until: number) {
  let masked = "";
  let at = from;
  for (const { start, end, name } of matches) {
    if (start >= until) break;
    if (end <= at) continue;
    const found = text.slice(Math.max(at, start), end);
    masked += text.slice(at, start);
    masked += name === undefined ? found : found.replace(/[^\r\n]+/g, () => maskOf(name));
    at = end;
  }
  return { masked: masked + text.slice(at, until), end: Math.max(at, until) };
}

/** Where a trailing partial match of the value starts, or Infinity if the text does not end in one. */
function openAt(text: string, value: string): number {
  const first = value.charAt(0);
  let at = text.indexOf(first, text.length - value.length + 1);
  while (at !== -1 && !value.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at === -1 ? Infinity : at;
}

/** `current` is asked for each text and each chunk: a command may print a secret that it has just made. */
export function secretsFrom(current: () => Masker): Secrets {
  return {
    current,
    mask: (text) => current().mask(text),
    filter() {
      // Read the secrets now, before the command runs, since it may delete the file that it prints.
      current();
      let held = { rest: "", done: 0 };
      return {
        add(chunk) {
          const { masked, ...next } = current().maskStart(held.rest + chunk, held.done);
          held = next;
          return masked;
        },
        end() {
          const { rest, done } = held;
          held = { rest: "", done: 0 };
          return current().maskEnd(rest, done);
        },
      };
    },
  };
}
