import { BUILT_IN_TOOLS } from "@troupe/core";
import { isScalar, isSeq } from "yaml";
import { SKILL_TOOL } from "../domain/skill.js";
import {
  type Checked,
  didYouMean,
  error,
  type Position,
  type Problem,
  quoted,
} from "../problems/problem.js";
import type { Path, YamlSource } from "../yaml/source.js";
import { isWellFormed, NEGATION, splitOutsideParentheses } from "./tool-entries.js";

/** The tools and rules at `path`. An absent key has no value; an empty one has an empty list. */
export function readTools(source: YamlSource, path: Path): Checked<string[]> {
  if (source.node(path) === undefined) return { problems: [] };
  const entries = entriesAt(source, path);
  const problems = entries
    .filter(({ entry }) => !isWellFormed(entry))
    .map(({ entry, at }) => malformed(entry, source.valueAt(at)));
  for (const { entry, at } of entries.filter(({ entry }) => NEGATION.test(entry))) {
    const msg = `${quoted(entry)} takes nothing away: every tool that is named here is allowed.`;
    problems.push(
      error("invalid_tool_rule", source.valueAt(at), msg, "List only what it may use."),
    );
  }
  if (problems.length > 0) return { problems };
  return { value: [...new Set(entries.map(({ entry }) => entry))], problems };
}

/** Claude Code's tools that no persona has, so that denying one takes nothing away. */
const ABSENT_TOOLS =
  /^(Agent|Task(Create|Get|List|Update|Output|Stop)?|WebSearch|Notebook(Edit|Read)|Todo(Read|Write)|AskUserQuestion|SlashCommand|(Enter|Exit)(PlanMode|Worktree)|Kill(Bash|Shell)|Cron(Create|Delete|List)|Monitor|SendMessage|ToolSearch|LS|LSP|PowerShell)$/;

/** The built-in tools, plus `WebFetch`, which must be granted by name, and `BashOutput`, which comes with a shell. */
export const TOOL_NAMES: readonly string[] = [...BUILT_IN_TOOLS, "WebFetch", "BashOutput"];

export const toolOf = (entry: string) => entry.replace(/\(.*/s, "");
const builtIn = (name: string) =>
  TOOL_NAMES.find((tool) => tool.toLowerCase() === name.toLowerCase());
const isExtra = (name: string) => name === SKILL_TOOL || /^(mcp|app)__./.test(name);

/** Whether a `WebFetch` rule covers every host, or names a host in the only supported form. */
export const hasDomain = (entry: string): boolean =>
  /^\w+(\(\s*(\*|domain:\s*([^\s/:]+|\[?[\da-fA-F.]*(:[\da-fA-F.]*){2,}\]?))\s*\))?$/.test(entry);

export const DOMAIN_REMEDY = "Write WebFetch(domain:example.com), with no scheme, port or path.";

/** Whether an entry names a known tool, even one that no persona can have. */
export function isTool(entry: string): boolean {
  const name = toolOf(entry);
  return builtIn(name) !== undefined || isExtra(name) || ABSENT_TOOLS.test(name);
}

/**
 * The deny rules at `path`, with Troupe's names for the tools. There is no value if no rule is left. An unknown
 * tool name is an error, since its rule would deny nothing.
 */
export function readDenyRules(source: YamlSource, path: Path): Checked<string[]> {
  const rules = new Set<string>();
  const problems = entriesAt(source, path).flatMap(({ entry, at }) => {
    if (!isWellFormed(entry)) return [malformed(entry, source.valueAt(at))];
    const name = toolOf(entry);
    const tool = builtIn(name === "MultiEdit" ? "Edit" : name);
    if (tool) rules.add(tool + entry.slice(name.length));
    else if (isExtra(name) || entry === "*") rules.add(entry);
    else if (!ABSENT_TOOLS.test(name)) {
      const msg = `No tool is called ${quoted(name)}, so ${quoted(entry)} would deny nothing.`;
      const remedy = `${didYouMean(name, TOOL_NAMES)}The tools are ${TOOL_NAMES.join(", ")}, mcp__SERVER__TOOL and app__NAME. Write a command as Bash(COMMAND *).`;
      return [error("unknown_tool", source.valueAt(at), msg, remedy)];
    }
    if (tool === "WebFetch" && !hasDomain(entry)) {
      const msg = `${quoted(entry)} names no host.`;
      return [error("invalid_tool_rule", source.valueAt(at), msg, DOMAIN_REMEDY)];
    }
    if (!tool || !/^\(\s*(!|\$\{?\w)/.test(entry.slice(name.length))) return [];
    const msg = `${quoted(entry)} would deny nothing: a pattern takes no "!" and no variable.`;
    const remedy = "Write out what is denied. The home folder is ~/.";
    return [error("invalid_tool_rule", source.valueAt(at), msg, remedy)];
  });
  return problems.length > 0 || rules.size === 0 ? { problems } : { value: [...rules], problems };
}

function malformed(entry: string, at: Position): Problem {
  const remedy =
    "Write a rule as Tool(pattern), with matching parentheses and no space before the first.";
  return error("invalid_tool_rule", at, `${quoted(entry)} is neither a tool nor a rule.`, remedy);
}

function entriesAt(source: YamlSource, path: Path): { entry: string; at: Path }[] {
  return textsAt(source, path).flatMap(({ text, at }) =>
    splitOutsideParentheses(text).map((entry) => ({ entry, at })),
  );
}

function textsAt(source: YamlSource, path: Path): { text: string; at: Path }[] {
  const node = source.node(path);
  if (!isSeq(node)) return [{ text: textOf(node), at: path }];
  const items = node.items.map((_, index) => {
    const at = [...path, index];
    return { text: textOf(source.node(at)), at };
  });
  if (!node.flow) return items;
  // YAML cuts `[Bash(cut -f 1,2)]` at its comma, so the items are joined as they were written.
  const joined = items.map(({ text }, index) => text + commaAfter(source, node.items, index));
  return [{ text: joined.join(""), at: path }];
}

function commaAfter(source: YamlSource, items: readonly unknown[], index: number): string {
  const [item, next] = [items[index], items[index + 1]];
  if (!next) return "";
  const written =
    isScalar(item) && isScalar(next) && source.text.slice(item.range?.[1], next.range?.[0]);
  return written && /^[ ,]+$/.test(written) ? written : ", ";
}

function textOf(node: unknown): string {
  return isScalar(node) && typeof node.value === "string" ? node.value : "";
}
