import { sha256 } from "@troupe/core";
import type { Rule } from "@troupe/declarations/rules";

/** Text by its hash. */
export interface Blobs {
  keep(hash: string, content: () => string): void;
  get(hash: string): string;
}

/**
 * Stores a rule as it is now, unless it is stored already, and returns the key to it. The key is not
 * the rule's own hash, which is blind to layout and so could bring back another's text.
 */
export function freezeRule(blobs: Blobs, rule: Rule): string {
  const content = JSON.stringify(rule);
  const key = sha256(content);
  blobs.keep(key, () => content);
  return key;
}

export function thawRule(blobs: Blobs, key: string): Rule {
  return JSON.parse(blobs.get(key));
}
