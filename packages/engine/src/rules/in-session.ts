import type { Rule } from "@troupe/declarations";
import { catalogueOf } from "../team/read.js";
import type { Caller } from "../workspace/caller.js";
import { dispatch } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";

/** The copy of a rule that a session's operation froze, if it has one. The reading is recorded. */
export function readFrozenRule(site: Site, caller: Caller, subject: string): Rule | undefined {
  if (caller.kind !== "session") return undefined;
  const { operation, session } = caller;
  const frozen = catalogueOf(site, operation).rule(subject);
  if (!frozen) return undefined;
  const { text: _, ...rule } = frozen;
  dispatch(site, operation, { type: "ask-for-rules", session, subjects: [subject], via: "menu" });
  return rule;
}
