import { CST, Lexer, Parser } from "yaml";
import { MAX_FILE_BYTES } from "../files/text-file.js";
import { error, type Position, type Problem } from "../problem.js";

const MAX_NESTING = 64;
export const MAX_ALIASES = 100;
/** In characters and values. No file within the size limit gets here without aliases. */
const MAX_EXPANSION = 2 * MAX_FILE_BYTES;

/** Stops at the first token past a limit, before any tree is built. */
export function pastLimits(text: string, at: (offset: number) => Position): Problem | undefined {
  const parser = new Parser();
  let aliases = 0;
  let previous = "";
  for (const lexeme of new Lexer().lex(text)) {
    const { offset } = parser;
    if (previous !== CST.SCALAR && CST.tokenType(lexeme) === "alias") aliases++;
    if (aliases > MAX_ALIASES) return tooManyAliases(at(offset));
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

/** Whether aliases made a value too large or too deep to write out. One that contains itself is. */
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

export function tooManyAliases(at: Position): Problem {
  return error(
    "yaml_alias_limit",
    at,
    `The YAML's aliases are past the limit: ${MAX_ALIASES} uses, expanding to 2 MiB and ${MAX_NESTING} levels.`,
    "Write the values out in place of the aliases.",
  );
}
