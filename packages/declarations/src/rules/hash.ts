import { sha256 } from "@troupe/core";

/**
 * The hash of a rule's body, whatever its wrapping and indentation. Users write it into their files,
 * so it never changes between releases. `\s` and `trim()` differ from White_Space at U+0085 and U+FEFF.
 */
export function hashBody(body: string): string {
  return sha256(body.replace(/\p{White_Space}+/gu, " ").replace(/^ | $/g, ""));
}
