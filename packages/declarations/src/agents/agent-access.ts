// What an agent's file allows it, as Claude Code reads that file. Where Troupe cannot do the same, the
// persona gets less.
import { BUILT_IN_TOOLS, nearest } from "@troupe/core";
import type { PermissionMode, Profile } from "../domain/persona.js";
import { SKILL_TOOL } from "../domain/skill.js";
import { isTool, readTools, TOOL_NAMES, toolOf } from "../fields/tools.js";
import { denying, restrict, restrictionsIn } from "../personas/restrictions.js";
import { type Problem, quoted, warning } from "../problems/problem.js";
import { isMapping, type YamlSource } from "../yaml/source.js";
import type { AgentFields } from "./agent-schema.js";

const OWN_TOOLS = [...TOOL_NAMES, SKILL_TOOL];
const USUAL_TOOLS = [...BUILT_IN_TOOLS, SKILL_TOOL];
const READING_TOOLS = ["Read", "Glob", "Grep", SKILL_TOOL];

const isExtra = (entry: string) => /^(mcp|app)__./.test(entry);
const listed = (names: readonly string[]) => names.map(quoted).join(", ");

type Access = Pick<Profile, "tools" | "deny" | "permissions"> & {
  /** Its entries for the `Skill` tool, which are not among `tools`. */
  skillRules: string[];
};

export function accessOf(
  source: YamlSource,
  fields: AgentFields,
): { access: Access; problems: Problem[] } {
  const problems: Problem[] = [];
  const read = (key: string) => {
    const entries = readTools(source, [key]);
    problems.push(...entries.problems);
    return entries.value;
  };
  const warn: Warn = (key, code, msg, remedy) =>
    problems.push(warning(code, source.keyAt([key]), msg, remedy));

  const written = read("tools");
  const granted = grantedTools(written, fields, warn);
  const disallowed = [...(read("disallowedTools") ?? []), ...(read("disallowed-tools") ?? [])];
  const { removed, deny } = denials(
    disallowed,
    source.node(["disallowedTools"]) ? "disallowedTools" : "disallowed-tools",
    warn,
  );
  const left = withoutHooked(
    granted.filter((entry) => !removed.includes(toolOf(entry))),
    fields.hooks,
    warn,
  );
  const { access, ...others } = restrict(
    { tools: left, ...denying(deny), permissions: modeOf(fields, warn) },
    restrictionsIn(source, "agent").filter(({ path }) => path.join() !== "permissionMode"),
    source,
    "agent",
  );
  const { tools = [] } = access;
  const isSkillRule = (entry: string) => toolOf(entry) === SKILL_TOOL;
  const own = tools.filter((entry) => !isSkillRule(entry));
  // Without a tool list, a runtime also allows its own tools. So an agent with any restriction keeps its list.
  const isFree =
    grantsAll(written) &&
    disallowed.length + gatesIn(fields.hooks).length === 0 &&
    own.join() === BUILT_IN_TOOLS.join();
  return {
    access: {
      ...access,
      tools: isFree ? undefined : own,
      skillRules: tools.filter(isSkillRule),
    },
    problems: [...problems, ...others.problems],
  };
}

type Warn = (key: string, code: string, msg: string, remedy: string) => void;

const grantsAll = (written = ["*"]) => written.filter((entry) => !isExtra(entry)).join() === "*";

function grantedTools(written: string[] | undefined, fields: AgentFields, warn: Warn): string[] {
  const servers = fields.mcpServers ?? [];
  const named = servers.filter((server) => typeof server === "string");
  if (named.length < servers.length) {
    const msg = "A server that an agent's file defines is not started.";
    warn("mcpServers", "not_imported", msg, "Move it to .mcp.json, and name it here.");
  }
  if (!written || grantsAll(written)) {
    // In that mode Claude Code refuses all that it would ask about.
    const inherited = fields.permissionMode === "dontAsk" ? READING_TOOLS : USUAL_TOOLS;
    const extra = [...named.map((server) => `mcp__${server}`), ...(written ?? []).filter(isExtra)];
    return [...inherited, ...extra];
  }
  const has = (entry: string) => OWN_TOOLS.includes(toolOf(entry)) || isExtra(entry);
  const lacking = [...new Set(written.filter((entry) => !has(entry)).map(toolOf))];
  if (lacking.length > 0) {
    const msg = `The persona runs without ${listed(lacking)}: Troupe has no such tool.`;
    warn("tools", "unknown_tool", msg, `Its tools are ${OWN_TOOLS.join(", ")} and MCP servers'.`);
  }
  return written.filter(has);
}

/** The tools that are taken away whole, and the rules that go on to bind the others. */
function denials(entries: string[], key: string, warn: Warn) {
  const removed: string[] = [];
  const deny: string[] = [];
  for (const entry of entries) {
    const name = toolOf(entry);
    const pattern = entry.slice(name.length);
    if (isExtra(name) || name.includes("*")) {
      deny.push(entry);
      continue;
    }
    // These tools hand work to other agents. In Troupe, `nxc send` does that.
    if (name === "Agent" || name === "Task") deny.push("Bash(nxc send:*)");
    const tool = ownToolFor(name);
    if (tool) removed.push(tool);
    // `BashOutput` comes with the shell even if it is not listed, so only a deny rule removes it.
    if (tool === "BashOutput") deny.push(tool);
    if (tool && pattern) {
      deny.push(tool + pattern);
      const msg = `${quoted(entry)} takes all of ${tool} away, as it does in Claude Code.`;
      warn(key, "whole_tool_denied", msg, 'To deny only that, move it to "deny" in nxs.yaml.');
    } else if (!tool && !isTool(entry)) {
      const msg = `No tool is called ${quoted(name)}, so this denies nothing.`;
      warn(key, "unknown_tool", msg, `The tools are ${OWN_TOOLS.join(", ")}.`);
    }
  }
  return { removed, deny };
}

/** The Troupe tool that a denied name means. A misspelt name still denies the nearest tool. */
function ownToolFor(name: string): string | undefined {
  if (name === "MultiEdit") return "Edit";
  const same = OWN_TOOLS.find((tool) => tool.toLowerCase() === name.toLowerCase());
  return same ?? (isTool(name) ? undefined : nearest(name, OWN_TOOLS));
}

/** The events whose hooks can refuse a call. */
const GATES = ["PreToolUse", "PermissionRequest"];

function gatesIn(hooks: unknown): { matcher?: unknown }[] {
  return isMapping(hooks)
    ? Object.entries(hooks).flatMap(([event, all]) => (GATES.includes(event) && all) || [])
    : [hooks || []].flat();
}

/** Hooks are not run, so a tool is taken away if one would have judged its calls. */
function withoutHooked(tools: string[], hooks: unknown, warn: Warn): string[] {
  if (!hooks) return tools;
  const matchers = gatesIn(hooks).map((hook) => hook?.matcher);
  const hooked = tools.filter((entry) => matchers.some((it) => mayMatch(it, toolOf(entry))));
  const loss = hooked.length > 0 ? `, so the persona runs without ${listed(hooked)}` : "";
  const remedy =
    'Write what they would refuse under "deny" in nxs.yaml, or declare the persona in .nxs-personas/.';
  warn("hooks", "not_imported", `Hooks are not run${loss}.`, remedy);
  return tools.filter((entry) => !hooked.includes(entry));
}

/** Anything but a list of names is a regular expression, which may match any tool. */
function mayMatch(matcher: unknown, tool: string): boolean {
  if (typeof matcher !== "string" || !/^\^?\(?([\w|, -]|mcp__[\w-]*\.\*)+\)?\$?$/.test(matcher))
    return true;
  const names = matcher.match(/[\w-]+/g) ?? [tool];
  return names.some((name) =>
    isExtra(tool) ? name.startsWith("mcp__") : tool.toLowerCase() === name.toLowerCase(),
  );
}

function modeOf({ permissionMode, nxs }: AgentFields, warn: Warn): PermissionMode {
  if (permissionMode === "plan") return "plan";
  if (nxs?.permissions) return nxs.permissions;
  if (permissionMode === "acceptEdits" || permissionMode === "dontAsk") return permissionMode;
  if (permissionMode === "bypassPermissions") {
    const msg =
      "As in Claude Code, an agent's own file cannot turn the checks off. The mode is default.";
    warn("permissionMode", "not_imported", msg, 'Write "nxs: {permissions: bypassPermissions}".');
  }
  return "default";
}
