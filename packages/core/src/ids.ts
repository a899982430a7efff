import { customAlphabet } from "nanoid";

export type IdKind = "thread" | "session" | "message" | "event" | "workflow" | "token";

/** Mints ids. It is passed in, so that a decision can be repeated exactly. */
export type Ids = (kind: IdKind) => string;

/** Crockford's base 32: five bits a character, and no two that look alike. */
const random = customAlphabet("0123456789abcdefghjkmnpqrstvwxyz");

/** Ids that people type are short. All are long enough to be unique across machines. */
const SHAPES: Record<IdKind, { prefix: string; length: number }> = {
  thread: { prefix: "t", length: 12 },
  session: { prefix: "s", length: 12 },
  message: { prefix: "m", length: 16 },
  event: { prefix: "e", length: 22 },
  workflow: { prefix: "wf", length: 12 },
  token: { prefix: "nxc", length: 40 },
};

export const randomIds: Ids = (kind) => `${SHAPES[kind].prefix}_${random(SHAPES[kind].length)}`;
