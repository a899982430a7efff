import {
  asWarning,
  type Checked,
  error,
  type Position,
  type Problem,
  quoted,
  START,
  warning,
} from "../problems/problem.js";
import { MISREAD, type Misreading } from "../yaml/misreadings.js";
import { parseYaml } from "../yaml/parse.js";
import type { YamlSource } from "../yaml/source.js";
import { DENY_KEYS } from "./schema.js";

export interface Frontmatter {
  yaml: string;
  /** The line of the file on which `yaml` starts. */
  firstLine: number;
  /** The offset of the text after the closing fence. */
  bodyStart: number;
}

const FENCE = /(?<=^|\n)---[ \t]*\n/g;

/** Finds the frontmatter of a text whose lines all end in `\n`. Only blank lines may stand before it. */
export function splitFrontmatter(text: string): Checked<Frontmatter> {
  const [open, close] = text.matchAll(FENCE);
  if (!open || text.slice(0, open.index).trim() !== "") {
    const remedy = 'Start the file with three lines: "---", "name: HANDLE" and "---".';
    return { problems: [error("no_frontmatter", START, "This file has no frontmatter.", remedy)] };
  }
  const line = text.slice(0, open.index).split("\n").length;
  if (!close) {
    const msg = "The frontmatter that starts here is never closed.";
    const remedy = 'Put a line of just "---", not indented, between it and the instructions.';
    return { problems: [error("unclosed_frontmatter", { line, column: 1 }, msg, remedy)] };
  }
  const yaml = text.slice(open.index + open[0].length, close.index);
  const bodyStart = close.index + close[0].length;
  return { value: { yaml, firstLine: line + 1, bodyStart }, problems: [] };
}

/** These keys control access, so invalid YAML in them is never taken as text. */
const STRICT_KEYS = ["allowed-tools", ...DENY_KEYS, "nxs"];
const ENTRY = /^(([\p{L}\p{N}_][\p{L}\p{N}_. -]*):[ \t]+)(\S.*)$/su;

/**
 * Parses a frontmatter. Published skills often hold lines such as `description: Options: --all`, so
 * a top-level value of one line that is not valid YAML is taken as text, with a warning.
 */
export function parseFrontmatter({ yaml, firstLine }: Frontmatter): Checked<YamlSource> {
  const strict = parseYaml(yaml, firstLine, judge);
  if (!strict.problems.some(isSyntax)) return strict;

  const warnings: Problem[] = [];
  const anchors = new Set(Array.from(yaml.matchAll(/&(\S+)/g), ([, name]) => `*${name}`));
  const aliases = new Set(Array.from(yaml.matchAll(/\*([^\s,\]}]+)/g), ([, name]) => `&${name}`));
  const lines = yaml.split("\n").map((line, index, all) => {
    const [, lead = "", key = "", value = ""] = ENTRY.exec(line) ?? [];
    if (!key || STRICT_KEYS.includes(key.trim()) || continues(all, index)) return line;
    if (usesAnchor(value, anchors, aliases)) return line;
    if (!parseYaml(line, 1, judge).problems.some(isSyntax)) return line;
    const at = { line: firstLine + index, column: lead.length + 1 };
    warnings.push(
      takenAsText(at, `The value of ${quoted(key)} is not valid YAML, and is taken as text.`),
    );
    return `${lead}'${value.trimEnd().replaceAll("'", "''")}'`;
  });
  const loose = parseYaml(lines.join("\n"), firstLine, judge);
  return { value: loose.value, problems: [...warnings, ...loose.problems] };
}

/**
 * A likely misreading is an error only in Troupe's own keys, so that published skills load. A description that a
 * `#` would cut short is kept whole.
 */
function judge({ keys: [key = ""], problem, uncut }: Misreading): Problem[] {
  if (STRICT_KEYS.includes(key) || key === "<<") return [problem];
  if (!uncut) return [asWarning(problem)];
  if (key !== "description") return [];
  uncut.node.value = uncut.text;
  return [takenAsText(problem, 'YAML starts a comment at this "#". It is taken as text.')];
}

function takenAsText(at: Position, msg: string): Problem {
  const remedy = "Put the value in quotes, so that other tools read it too.";
  return warning("value_taken_as_text", at, msg, remedy);
}

function isSyntax({ code }: Problem): boolean {
  return code === "invalid_yaml" || code === "doubtful_yaml" || code === MISREAD;
}

/** Whether the next line with any content belongs to the same value. */
function continues(lines: readonly string[], index: number): boolean {
  let next = index + 1;
  while (next < lines.length && /^\s*(#|$)/.test(lines[next] ?? "")) next++;
  return /^[\s\]}]/.test(lines[next] ?? "");
}

/** A value that refers to an anchor is valid in its document, though not on its own. */
function usesAnchor(
  value: string,
  anchors: ReadonlySet<string>,
  aliases: ReadonlySet<string>,
): boolean {
  if (aliases.has(value.split(/\s/, 1)[0] ?? "")) return true;
  return /^[*[{]/.test(value) && value.split(/[\s,[\]{}]+/).some((word) => anchors.has(word));
}
