import { TroupeError, throwOnErrors } from "@troupe/core";
import { hashFile, type Rule, VERBS } from "@troupe/declarations/rules";
import type { RuleHashes, RuleSummary, RuleView } from "../api/rules.js";
import { givenPath } from "../inputs.js";
import type { Call } from "../workspace/call.js";
import { readFrozenRule } from "./in-session.js";
import { currentRegistry } from "./registry.js";

export async function list(
  call: Call,
  { verb }: { verb?: string } = {},
): Promise<{ rules: RuleSummary[] }> {
  checkVerb(verb);
  const { rules } = await currentRegistry(call);
  const chosen = [...rules.values()].filter((rule) => verb === undefined || rule.verb === verb);
  return { rules: chosen.map(({ body: _, ...summary }) => summary) };
}

export async function show(call: Call, subject: string): Promise<RuleView> {
  return { kind: "guidance", ...(await ruleFor(call, subject)) };
}

/** The version of a rule that this caller is to read. */
async function ruleFor(call: Call, subject: string): Promise<Rule> {
  const frozen = readFrozenRule(call.site, call.caller, subject);
  return frozen ?? (await currentRegistry(call)).requireRule(subject);
}

export async function hash(call: Call, path: string): Promise<RuleHashes> {
  const file = givenPath(call, path);
  const { hashes, diagnostics } = await hashFile(file);
  throwOnErrors("cannot_hash", diagnostics);
  return { file, hashes };
}

export function checkVerb(verb: string | undefined): void {
  if (verb === undefined || VERBS.some((known) => known === verb)) return;
  const msg = `${JSON.stringify(verb)} is not a verb. Use one of ${VERBS.join(", ")}.`;
  throw new TroupeError("validation", "INVALID_VERB", msg);
}
