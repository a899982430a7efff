// Most published skills have a few keys with one line of text each. An outline of the team takes those as
// they stand, with no YAML parser, hash or warning. Anything that YAML could read otherwise, or that could
// be an error, is left to the parser.
import { isUtf8 } from "node:buffer";
import type { Origin, Persona } from "../domain/persona.js";
import { handleProblems, trimmed } from "../fields/text.js";
import { isWellFormed, NEGATION, splitOutsideParentheses } from "../fields/tool-entries.js";
import type { ParseCache } from "../files/parse-cache.js";
import { glanceAt } from "../files/read.js";
import { DEFAULTS } from "../personas/parsed.js";
import { START } from "../problems/problem.js";
import type { PersonaEntry } from "./entry.js";
import type { DeclarationFile } from "./find-files.js";

const KEYS = ["name", "description", "allowed-tools", "license", "compatibility"] as const;
type Fields = Partial<Record<(typeof KEYS)[number], string>>;

const OPENING = /\uFEFF?---\r?\n/y;
const CLOSING = /---\r?\n/y;
const LINE = /([a-z-]+): +(?:"([^"\\\r\n]*)"|'([^'\r\n]*)'|([A-Za-z][^\r\n]*))\r?\n/y;
/** Without quotes, YAML takes these for something else than text. */
const NOT_PLAIN = /^(true|false|null)$|: | #|[: ]$/i;
/** Control characters, and any space but the plain one. */
const UNUSUAL = /\p{Cc}|[^\S ]/u;

/** Undefined unless the file is a skill that is simple enough to skim, and has no error. */
export function skimSkill(
  { file, form, isRegular }: DeclarationFile,
  origin: Origin,
  cache: ParseCache | undefined,
): PersonaEntry | undefined {
  // A file that needed the parser last time is marked in the cache, so it is not read here.
  if (form !== "skill" || !isRegular || cache?.get(file)) return undefined;
  const bytes = glanceAt(file);
  const fields = bytes && isUtf8(bytes) ? fieldsOf(bytes) : undefined;
  const entry = fields && entryOf(fields, file, origin);
  if (!entry) cache?.set(file, true);
  return entry;
}

const FENCE = Buffer.from("\n---");

function fieldsOf(bytes: Buffer): Fields | undefined {
  const text = bytes.toString("utf8", 0, bytes.indexOf(FENCE) + "\n---\r\n".length);
  const fields: Fields = {};
  let offset = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    const found = pattern.exec(text);
    if (found) offset = pattern.lastIndex;
    return found;
  };
  if (!take(OPENING)) return undefined;
  for (let line = take(LINE); line; line = take(LINE)) {
    const [, written, double, single, plain] = line;
    const key = KEYS.find((known) => known === written);
    const value = double ?? single ?? plain ?? "";
    if (!key || key in fields || UNUSUAL.test(value)) return undefined;
    if (plain && NOT_PLAIN.test(plain)) return undefined;
    fields[key] = value;
  }
  return take(CLOSING) ? fields : undefined;
}

function entryOf(fields: Fields, file: string, origin: Origin): PersonaEntry | undefined {
  const { name = "", "allowed-tools": allowed, license, compatibility } = fields;
  const identifier = { name, line: START.line, column: START.column };
  const tools = allowed === undefined ? undefined : toolsIn(allowed);
  if (handleProblems(identifier).length > 0 || tools === "wrong") return undefined;
  const folder = file.slice(0, file.lastIndexOf("/"));
  const own = {
    declaration: { file, folder, form: "skill", origin, license, compatibility },
    handle: name,
    description: trimmed(fields.description),
    tools,
  };
  // It has no body and no hash, which `TeamOutline` leaves out.
  const value = Object.assign(own, DEFAULTS) as Persona;
  return { kind: "persona", identifier, file, value, callers: [], listedChannels: [] };
}

/** Skills of one source mostly list the same tools, so the last list is remembered. */
let last: { text: string; tools: string[] | "wrong" } | undefined;

function toolsIn(text: string): string[] | "wrong" {
  if (last?.text !== text) {
    const entries = splitOutsideParentheses(text);
    const isRight = entries.every((entry) => isWellFormed(entry) && !NEGATION.test(entry));
    last = { text, tools: isRight ? [...new Set(entries)] : "wrong" };
  }
  return last.tools;
}
