import type { Menu } from "@troupe/composer";
import type { RuleBindings } from "@troupe/declarations";
import { type Catalogue, frozenRule } from "./catalogue.js";

/** What a prompt says of the rules that bind a session. */
export function menuOf(catalogue: Catalogue, { skills, guards }: Required<RuleBindings>): Menu {
  return {
    entries: skills.map((subject) => frozenRule(catalogue, subject)),
    guarded: guards.length > 0,
  };
}
