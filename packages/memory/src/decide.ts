import { sha256, TroupeError } from "@troupe/core";
import type { FindRecord, MemoryFact, MemoryRecord } from "./memory.js";

const MAX_TEXT_BYTES = 1024 * 1024;
const NAME = /^[^\p{Cc}\p{Zl}\p{Zp}]{1,100}$/u;

export interface Remembering {
  text: string;
  key?: string;
  category?: string;
}

/** Without a key, one is derived from the text: the same text is the same memory, and another never replaces it. */
export function decideToRemember(
  request: Remembering,
  find: FindRecord,
  now: number,
): Extract<MemoryFact, { type: "memory-kept" }> {
  const text = checkedText(request.text);
  const key = checkedName("key", request.key ?? keyFor(text));
  const held = find(key);
  const category = checkedName("category", request.category ?? held?.memory?.category ?? "note");
  const note = { category: category.toLowerCase(), text, order: held?.memory?.order ?? now };
  return { type: "memory-kept", key, tick: tickAfter(held, now), note };
}

export function decideToForget(typed: string, find: FindRecord, now: number): MemoryFact {
  const key = checkedName("key", typed);
  const held = find(key);
  if (held?.memory) return { type: "memory-forgotten", key, tick: tickAfter(held, now) };
  const message = `There is no memory "${key}". \`nxm memories\` lists the keys.`;
  throw new TroupeError("not_found", "no_such_memory", message);
}

const tickAfter = (held: MemoryRecord | undefined, now: number) =>
  Math.max(now, (held?.tick ?? 0) + 1);

const keyFor = (text: string) => `${slug(text) || "note"}-${sha256(text).slice(-8)}`;

function checkedText(text: string): string {
  if (typeof text !== "string" || text.trim() === "") throw invalid("text cannot be empty");
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) throw invalid("text is at most 1 MiB. Split it");
  return text;
}

function checkedName(what: string, typed: string): string {
  const name = String(typed).trim().normalize("NFC");
  if (!NAME.test(name)) throw invalid(`${what} must be one line of 1 to 100 characters`);
  return name;
}

function invalid(problem: string): TroupeError {
  return new TroupeError("validation", "invalid_memory", `A memory's ${problem}.`);
}

const SLUG_CHARACTERS = 40;

/** The opening words of a text, in any script, as a key. Empty if it has none. */
export function slug(text: string): string {
  const words = text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  return [...words.slice(0, 4 * SLUG_CHARACTERS)]
    .slice(0, SLUG_CHARACTERS)
    .join("")
    .replace(/^-|-$/g, "");
}
