import { resolve } from "node:path";
import { TroupeError, throwOnErrors } from "@troupe/core";
import { hashFile, type Rule, VERBS } from "@troupe/declarations/rules";
import { frozenVersion, readFrozenRule } from "@troupe/workspace";
import type { TeamCaller } from "../calls/callers.js";
import type { RuleHashes, RuleSummary, RuleView } from "./api.js";
import { currentRegistry } from "./registry.js";

export interface RuleReader extends TeamCaller {
  /** The folder that a relative path is taken from. */
  cwd: string;
}

export async function list(
  who: TeamCaller,
  { verb }: { verb?: string } = {},
): Promise<{ rules: RuleSummary[] }> {
  checkVerb(verb);
  const { rules } = await currentRegistry(who.declarations);
  const chosen = [...rules.values()].filter((rule) => verb === undefined || rule.verb === verb);
  return { rules: chosen.map(({ body: _, ...summary }) => summary) };
}

export async function show(
  who: TeamCaller,
  subject: string,
  { hash }: { hash?: string } = {},
): Promise<RuleView> {
  const rule = hash === undefined ? ruleFor(who, subject) : versionOf(who, subject, hash);
  return { kind: "guidance", ...(await rule) };
}

/** No other version ever stands in for the one that is asked for. */
async function versionOf(who: TeamCaller, subject: string, hash: string): Promise<Rule> {
  const rule =
    frozenVersion(who.storage.store, subject, hash) ??
    (await currentRegistry(who.declarations)).rule(subject);
  if (rule?.hash === hash) return rule;
  const msg = `This workspace has no version of ${JSON.stringify(subject)} with the hash ${JSON.stringify(hash)}. Versions are kept on the machine that ran the operation.`;
  throw new TroupeError("not_found", "UNKNOWN_VERSION", msg);
}

/** The version of a rule that this caller is to read. */
async function ruleFor(who: TeamCaller, subject: string): Promise<Rule> {
  const frozen = readFrozenRule(who.storage, who.caller, subject);
  return frozen ?? (await currentRegistry(who.declarations)).requireRule(subject);
}

export async function hash({ cwd }: RuleReader, path: string): Promise<RuleHashes> {
  const file = resolve(cwd, path);
  const { hashes, diagnostics } = await hashFile(file);
  throwOnErrors("cannot_hash", diagnostics);
  return { file, hashes };
}

export function checkVerb(verb: string | undefined): void {
  if (verb === undefined || VERBS.some((known) => known === verb)) return;
  const msg = `${JSON.stringify(verb)} is not a verb. Use one of ${VERBS.join(", ")}.`;
  throw new TroupeError("validation", "INVALID_VERB", msg);
}
