// The values that a workflow works out: outputs, a program's arguments, and the data sent to a tool or a child.

import { isScalar } from "yaml";
import {
  COMPARATORS,
  type Comparison,
  OPERATORS,
  type Operand,
  type Value,
} from "../domain/workflow.js";
import { quoted, warning } from "../problems/problem.js";
import { isMapping, type Path } from "../yaml/source.js";
import { PLACEHOLDER, parseComparison, parsePath } from "./expression.js";
import type { WorkflowReader } from "./reader.js";
import { operandsSchema, pickSchema } from "./schema.js";

const PATHS =
  "Use keys and [indexes] from $.arguments, $.context, $.workflow.input, $.output or $.run.repo_root.";

/** For a place that takes nothing but a path. */
export function parseOnlyPath(reader: WorkflowReader, text: string, at: Path): string[] {
  return parsePath(text) ?? reader.reportUnsupported(`the path ${quoted(text)}`, at, PATHS) ?? [];
}

export function parseCheck(reader: WorkflowReader, text: string, at: Path): Comparison | undefined {
  const remedy = `Write two paths or literals around one of ${COMPARATORS.join(" ")}. Put text in quotes.`;
  return (
    parseComparison(text) ?? reader.reportUnsupported(`the expression ${quoted(text)}`, at, remedy)
  );
}

/** A text that begins with `$.` is never taken as a literal. An invalid path resolves to nothing. */
export function parseOperand(reader: WorkflowReader, text: string, at: Path): Operand {
  if (!text.startsWith("$.")) return { literal: text };
  const path = parsePath(text);
  if (path) return { path };
  const remedy = `${PATHS} Write {set: …} for a text that is meant as it stands.`;
  const msg = `${quoted(text)} leads nowhere.`;
  reader.problems.push(warning("UNKNOWN_PATH", reader.source.valueAt(at), msg, remedy));
  return { path: [text.slice(2)] };
}

const placeholdersIn = (text: string) =>
  [...text.matchAll(PLACEHOLDER)].filter(([, inner = ""]) => /^\s*\$\.[a-z]/.test(inner));

/** A placeholder that lacks its `$.`. Other braces are left to the program, which may have its own templates. */
const LOST_DOLLAR = /\{\{\s*(?:arguments|context|workflow\.input)\.[^{}]*\}\}/;

/** A value is never spliced into a program's argument, which could be a line for a shell. */
export function parseArgument(reader: WorkflowReader, value: unknown, at: Path): Value {
  const node = reader.source.node(at);
  if (!isScalar(node)) return parseData(reader, value, at);
  // A bare `007` or `1.10` is passed as it was typed.
  const text = typeof node.value === "string" ? node.value : (node.source ?? String(node.value));
  const [ours] = placeholdersIn(text);
  const first = ours ?? LOST_DOLLAR.exec(text);
  if (!first) return parseOperand(reader, text, at);
  if (ours?.[0] === text) return parseOperand(reader, (first[1] as string).trim(), at);
  const remedy = "Pass the path as an argument of its own, or join the parts with {concat: […]}.";
  reader.reportUnsupported(`${quoted(first[0])} inside a program's argument`, at, remedy);
  return { literal: null };
}

/** Data with paths, `{{ … }}` and `{$optional: …}` at any depth. */
export function parseData(reader: WorkflowReader, value: unknown, at: Path): Value {
  if (typeof value === "string") {
    const placeholders = placeholdersIn(value);
    for (const [, inner = ""] of placeholders) parseOnlyPath(reader, inner.trim(), at);
    return placeholders.length > 0 ? { template: value } : parseOperand(reader, value, at);
  }
  const [word, inner] = onlyEntryOf(value) ?? [];
  if (word === "$optional") return { optional: parseData(reader, inner, [...at, word]) };
  if (word === "set" || (word === "concat" && Array.isArray(inner)))
    return parseOutput(reader, value, at);
  return parseParts(value, at, (part, where) => parseData(reader, part, where));
}

/** A mapping of data whose keys are names, whatever they are. */
export function parseFields(reader: WorkflowReader, fields: object, at: Path): Value {
  return parseParts(fields, at, (part, where) => parseData(reader, part, where));
}

/** Here a mapping with one key is an operator, so that a misspelt one is not taken for data. */
export function parseOutput(reader: WorkflowReader, value: unknown, at: Path): Value {
  const [word, inner] = onlyEntryOf(value) ?? [];
  if (word === undefined) return parseOutputData(reader, value, at);
  if (word === "set") return { literal: inner };
  const where = [...at, word];
  const operator = OPERATORS.find((known) => known === word);
  if (operator) {
    const operands = reader.check(operandsSchema, where) ?? [];
    return {
      operator,
      of: operands.map((it, index) => parseOutput(reader, it, [...where, index])),
    };
  }
  if (word === "pick") {
    const pick = reader.checkKeys(pickSchema, where);
    const part = (key: "from" | "eq") => parseOutput(reader, pick?.[key] ?? null, [...where, key]);
    return { pick: part("from"), by: pick?.by.split(".") ?? [], eq: part("eq") };
  }
  const remedy = `Use ${OPERATORS.join(", ")}, pick, or {set: …} for a mapping that is meant as it stands.`;
  reader.reportUnsupported(`the output operator ${quoted(word)}`, at, remedy);
  return { literal: null };
}

function parseOutputData(reader: WorkflowReader, value: unknown, at: Path): Value {
  const isPath = typeof value === "string" && value.startsWith("$.");
  if (isPath) return { path: parseOnlyPath(reader, value, at) };
  const [placeholder] = typeof value === "string" ? placeholdersIn(value) : [];
  if (placeholder) {
    const msg = `${quoted(placeholder[0])} is not filled in here.`;
    const remedy = "Join the parts with {concat: […]}, or keep the text with {set: …}.";
    reader.problems.push(warning("unfilled_text", reader.source.valueAt(at), msg, remedy));
  }
  return parseParts(value, at, (part, where) => parseOutputData(reader, part, where));
}

function parseParts(value: unknown, at: Path, parse: (part: unknown, at: Path) => Value): Value {
  if (Array.isArray(value)) return { list: value.map((it, index) => parse(it, [...at, index])) };
  if (!isMapping(value)) return { literal: value };
  return { entries: Object.entries(value).map(([key, it]) => [key, parse(it, [...at, key])]) };
}

function onlyEntryOf(value: unknown): [string, unknown] | undefined {
  const entries = isMapping(value) ? Object.entries(value) : [];
  return entries.length === 1 ? entries[0] : undefined;
}
