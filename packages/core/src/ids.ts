import { hash } from "node:crypto";
import { customAlphabet } from "nanoid";

export type IdKind = "thread" | "session" | "message" | "event" | "workflow" | "run" | "token";

/** Mints ids. It is passed in, so that a decision can be repeated exactly. */
export type Ids = (kind: IdKind) => string;

/** Crockford's base 32: five bits a character, and no two that look alike. */
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const random = customAlphabet(ALPHABET);

function digitsOf(value: number, length: number): string {
  let digits = "";
  for (let rest = value; digits.length < length; rest = Math.floor(rest / 32)) {
    digits = ALPHABET.charAt(rest % 32) + digits;
  }
  return digits;
}

const MOST_COUNTED = 32 ** 2;
let run = { at: 0, start: "", count: 0 };

/**
 * The time, 55 random bits, and a counter for the ids that share both. One commit's events are therefore
 * adjacent, at the end of the index on ids.
 */
function eventId(): string {
  const at = Date.now();
  if (at !== run.at || run.count === MOST_COUNTED)
    run = { at, start: ["e_", digitsOf(at, 9), random(11)].join(""), count: 0 };
  return run.start + digitsOf(run.count++, 2);
}

/** Ids that people type are short. All are long enough to be unique across machines. */
const SHAPES: Record<Exclude<IdKind, "event">, { prefix: string; length: number }> = {
  thread: { prefix: "t", length: 12 },
  session: { prefix: "s", length: 12 },
  message: { prefix: "m", length: 16 },
  workflow: { prefix: "wf", length: 12 },
  run: { prefix: "r", length: 12 },
  token: { prefix: "nxc", length: 40 },
};

export const randomIds: Ids = (kind) => {
  if (kind === "event") return eventId();
  const { prefix, length } = SHAPES[kind];
  return `${prefix}_${random(length)}`;
};

/** `sha256:` and the hex digest. Text is hashed as UTF-8. */
export function sha256(content: string | Uint8Array): string {
  return `sha256:${hash("sha256", content)}`;
}
