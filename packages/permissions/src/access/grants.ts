// Every command that composes a prompt loads this file, so it imports no parser.
import { BUILT_IN_TOOLS, mcpName, parseMcpName } from "@troupe/core";
import { ANYTHING, matchesCommand, matchesWildcards, patternWords } from "../patterns/command.js";
import { parseRule } from "../patterns/rule.js";
import { deniedCommands, ruleAgainstTool } from "./deny-rules.js";

export type BuiltInTool = (typeof BUILT_IN_TOOLS)[number];
export type FileTool = Exclude<BuiltInTool, "Bash">;

/** What a persona was granted. Plain data: a session stores it. */
export interface Access {
  /** The entries of `allowed-tools`. Absent means every built-in tool. The reply grant is implied. */
  rules?: readonly string[];
  /** The persona's deny rules and the workspace's. They win over `rules` and `mode`, but not over the reply grant. */
  deny?: readonly string[];
  /** The hosts of the persona's `sandbox.network`, if that is a list. */
  hosts?: readonly string[] | undefined;
  mode: "default" | "acceptEdits" | "plan" | "dontAsk" | "bypassPermissions";
  /** The workspace's root, absolute. */
  root: string;
  /** Where `root` is a worktree, the workspace's own folder. Deny rules bind its files too. */
  checkout?: string;
  /** What `~/` stands for in a deny rule. */
  home?: string;
  /** The persona's own folder, absolute. It is readable even outside the workspace. */
  folder: string;
  /** The folders of its skills, with links resolved. They are readable like its own. */
  skillFolders?: readonly string[];
  /** The folder that holds the workspace's state, absolute. File tools treat it like `.nxs/`. */
  state?: string;
  /** Further files and folders that govern the personas, absolute: what `gateway.yaml` loads. */
  governing?: readonly string[];
  /**
   * The persona has a menu of rules, so it may always run `nxs skills show SUBJECT` alone on a
   * line.
   */
  menu?: boolean;
}

/** The part of an access that does not depend on where the persona runs. */
export type Grant = Pick<Access, "rules" | "deny" | "mode" | "menu">;

const REPLY_PATTERN = "nxc reply:*";

/** The patterns declared for a tool, whatever the mode. Empty when the tool is not in the set. */
export function declaredPatterns({ rules, deny }: Grant, tool: BuiltInTool): string[] {
  if (ruleAgainstTool(deny, tool)) return [];
  if (rules === undefined) return [ANYTHING];
  return rules.map(parseRule).flatMap((rule) => (rule.tool === tool ? [rule.pattern] : []));
}

/** The shell patterns in force once the mode and the reply grant are applied. */
export function shellPatterns(grant: Grant): string[] {
  const declared = grant.mode === "plan" ? [] : declaredPatterns(grant, "Bash");
  if (grant.mode === "bypassPermissions" && declared.length > 0) return [ANYTHING];
  return [...new Set([...declared, REPLY_PATTERN])];
}

/** Whether the persona has `BashOutput`. It comes with a shell that runs more than Troupe's commands. */
export function readsBackground(grant: Grant): boolean {
  if (ruleAgainstTool(grant.deny, "BashOutput")) return false;
  return shellPatterns(grant).some((pattern) => !/^nx[scfm]\b/.test(pattern));
}

/** The patterns of the persona's `WebFetch` rules. It has that tool only by naming it. */
export function fetchPatterns({ rules = [], deny }: Grant): string[] {
  if (ruleAgainstTool(deny, "WebFetch")) return [];
  return rules.map(parseRule).flatMap(({ tool, pattern }) => (tool === "WebFetch" ? pattern : []));
}

/** The tools of Troupe's own that a persona has beyond the usual six. */
export function furtherTools(grant: Grant): ("BashOutput" | "WebFetch")[] {
  return [
    ...(readsBackground(grant) ? (["BashOutput"] as const) : []),
    ...(fetchPatterns(grant).length > 0 ? (["WebFetch"] as const) : []),
  ];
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
  const patterns = shellPatterns(grant);
  if (!grant.deny?.length && patterns.includes(ANYTHING)) return true;
  const admits = (pattern: string) => matchesCommand(pattern, [...words, ANYTHING]);
  if (admits(REPLY_PATTERN)) return true;
  // A deny rule matches whatever further arguments follow.
  const isDenied = deniedCommands(grant.deny).some(({ pattern }) =>
    admits([...patternWords(pattern), ANYTHING].join(" ")),
  );
  return !isDenied && patterns.some(admits);
}

/** The entries that can grant a tool beyond the built-in ones. No mode and no default adds to them. */
function bareEntries({ rules = [], mode }: Grant): string[] {
  return mode === "plan" ? [] : rules.filter((entry) => !entry.includes("("));
}

/** The MCP servers of which a persona may have a tool, each once. */
export function namedServers(grant: Grant): string[] {
  const named = bareEntries(grant)
    .flatMap((entry) => parseMcpName(entry) ?? [])
    .filter(({ server, tool }) => !ruleAgainstTool(grant.deny, `mcp__${server}__${tool}`));
  return [...new Set(named.map(({ server }) => server))];
}

/** Whether a persona names a tool that is not built in. A `*` matches within one server only. */
export function grantsExtraTool(grant: Grant, name: string): boolean {
  if (ruleAgainstTool(grant.deny, name)) return false;
  // `Skill` is offered only to a persona that has skills, and having them is the grant.
  if (name === "Skill") return true;
  const called = parseMcpName(name);
  return bareEntries(grant).some((entry) => {
    const named = parseMcpName(entry);
    if (!named || !called) return entry === name;
    if (named.server !== called.server) return false;
    return mcpName(named.server, named.tool) === name || matchesWildcards(named.tool, called.tool);
  });
}
