import { formatAmount } from "@troupe/core";
import { CST, Lexer, Parser } from "yaml";
import { MAX_FILE_BYTES } from "../files/read.js";
import { error, type Position, type Problem } from "../problems/problem.js";

const MAX_NESTING = 64;
export const MAX_ALIASES = 100;
/** Keys, values and the marks between them. Each costs some hundred bytes, however short its text. */
const MAX_TOKENS = 200_000;
/** In characters and values. No file within the size limit gets here without aliases. */
const MAX_EXPANSION = 2 * MAX_FILE_BYTES;

/** Lexemes that are no part of the data. `scalar` and `doc-mode` are the lexer's own signals. */
const LAYOUT = new Set<string | null>(["space", "newline", "comment", "scalar", "doc-mode"]);

/** A quick upper bound: each nesting level and alias needs one of these marks, and each token needs a character. */
const isFarWithin = (text: string) =>
  text.length < MAX_TOKENS / 10 && (text.match(/[[{?:*-]/g)?.length ?? 0) < MAX_NESTING / 2;

/** Stops at the first token past a limit, before any tree is built. */
export function limitProblem(text: string, at: (offset: number) => Position): Problem | undefined {
  if (isFarWithin(text)) return undefined;
  const parser = new Parser();
  let aliases = 0;
  let tokens = 0;
  let previous = "";
  for (const lexeme of new Lexer().lex(text)) {
    const { offset } = parser;
    // The lexer announces a plain or block scalar, whose text may look like anything.
    const type = previous === CST.SCALAR ? "text" : CST.tokenType(lexeme);
    if (type === "alias" && ++aliases > MAX_ALIASES) return tooManyAliases(at(offset));
    if (!LAYOUT.has(type) && ++tokens > MAX_TOKENS) return tooManyValues(at(offset));
    previous = lexeme;
    Array.from(parser.next(lexeme));
    const { stack } = parser;
    if (stack.length > MAX_NESTING && stack.filter(CST.isCollection).length > MAX_NESTING) {
      const msg = `The YAML is nested past the limit of ${MAX_NESTING} levels.`;
      return error("yaml_nesting_limit", at(offset), msg, "Flatten the structure.");
    }
  }
  return undefined;
}

/** Whether aliases made a value too large or too deep to expand. True for a value that contains itself. */
export function expandsTooFar(root: unknown): boolean {
  let room = MAX_EXPANSION;
  const fits = (value: unknown, depth: number): boolean => {
    room -= typeof value === "string" ? value.length + 1 : 1;
    if (room < 0 || depth > MAX_NESTING) return false;
    if (typeof value !== "object" || value === null) return true;
    const parts = Array.isArray(value) ? value : Object.entries(value).flat();
    return parts.every((part) => fits(part, depth + 1));
  };
  return !fits(root, 0);
}

function tooManyValues(at: Position): Problem {
  return error(
    "yaml_value_limit",
    at,
    `The YAML is past the limit of ${formatAmount(MAX_TOKENS)} keys, values and marks between them.`,
    "Split it over several files, or move the data into a file of its own.",
  );
}

export function tooManyAliases(at: Position): Problem {
  return error(
    "yaml_alias_limit",
    at,
    `The YAML's aliases are past the limit: ${MAX_ALIASES} uses, expanding to 2 MiB and ${MAX_NESTING} levels.`,
    "Write the values out in place of the aliases.",
  );
}
