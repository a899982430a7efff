// Every command that composes a prompt loads this file, so it imports no parser.
import { BUILT_IN_TOOLS } from "@troupe/core";
import type { BuiltInTool, Grant } from "./access.js";
import { ANYTHING, matchesCommand } from "./command-pattern.js";

const REPLY_PATTERN = "nxc reply:*";

/** An entry of `allowed-tools`. A bare tool has the pattern `*`. */
export function parseRule(entry: string): { tool: string; pattern: string } {
  const [, tool = entry, pattern = ANYTHING] = /^([^(]+)\((.*)\)$/s.exec(entry.trim()) ?? [];
  return { tool: tool.trim(), pattern: pattern.trim() };
}

/** The patterns declared for a tool, whatever the mode. Empty when the tool is not in the set. */
export function declaredPatterns({ rules }: Grant, tool: BuiltInTool): string[] {
  if (rules === undefined) return [ANYTHING];
  return rules.map(parseRule).flatMap((rule) => (rule.tool === tool ? [rule.pattern] : []));
}

/** The shell patterns in force once the mode and the reply grant are applied. */
export function shellPatterns(grant: Grant): string[] {
  const declared = grant.mode === "plan" ? [] : declaredPatterns(grant, "Bash");
  if (grant.mode === "bypassPermissions" && declared.length > 0) return [ANYTHING];
  return [...new Set([...declared, REPLY_PATTERN])];
}

export function writes(tool: BuiltInTool): boolean {
  return tool === "Write" || tool === "Edit";
}

/** The tools to show the model. `Bash` is always one, because every persona may reply. */
export function offeredTools(grant: Grant): BuiltInTool[] {
  return BUILT_IN_TOOLS.filter((tool) => {
    if (grant.mode === "plan" && writes(tool)) return false;
    return tool === "Bash" || declaredPatterns(grant, tool).length > 0;
  });
}

/** Whether a rule admits the command that starts with `words`, whatever arguments follow. */
export function mayRun(grant: Grant, words: readonly string[]): boolean {
  return shellPatterns(grant).some((pattern) => matchesCommand(pattern, [...words, ANYTHING]));
}
