import {
  type Document,
  isCollection,
  isScalar,
  LineCounter,
  parseDocument,
  Scalar,
  visit,
  type YAMLError,
} from "yaml";
import {
  type Checked,
  error,
  type Position,
  type Problem,
  quoted,
  visible,
  warning,
} from "../problems/problem.js";
import { expandsTooFar, limitProblem, tooManyAliases } from "./limits.js";
import { type Misreading, misreadings } from "./misreadings.js";
import { keyOf, offsetOf, YamlSource } from "./source.js";

type Locate = (offset: number) => Position;

/** Further syntax errors usually just follow from the first ones. */
const MAX_SYNTAX_ERRORS = 20;
const QUOTE_IT = "If the value is meant as text, put it in quotes.";

const OPTIONS = {
  // Only JSON's types are produced, whatever tags or version the document declares.
  schema: "core",
  resolveKnownTags: false,
  // The library's own check takes quadratic time.
  uniqueKeys: false,
  prettyErrors: false,
  logLevel: "error",
} as const;

/**
 * Parses YAML that starts on line `firstLine` of its file. There is a value whenever the document can be checked
 * further, even if a key is repeated. `judge` gives the problems for a value that may be misread: by default, an
 * error.
 */
export function parseYaml(
  text: string,
  firstLine = 1,
  judge = ({ problem }: Misreading): Problem[] => [problem],
): Checked<YamlSource> {
  const at = locator(text, firstLine);
  const limit = limitProblem(text, at);
  if (limit) return { problems: [limit] };

  const document = withoutStackTraces(() => parseDocument(text, OPTIONS));
  flattenKeys(document, text);
  const broken = syntaxErrors(document, text, at);
  if (broken.length === 0) broken.push(...unknownAliases(document, at));
  if (broken.length > 0) return { problems: firstErrors(broken) };

  const source = new YamlSource(text, document, at);
  if (exceedsAliasLimits(source)) return { problems: [tooManyAliases(at(0))] };
  const misread = misreadings(document, text, at);
  const lines = new Set(misread.map(({ problem }) => problem.line));
  const warnings = document.warnings
    .map(({ pos, message }) =>
      warning("doubtful_yaml", at(pos[0]), `${visible(message)}.`, QUOTE_IT),
    )
    .filter(({ line }) => !lines.has(line));
  const problems = [...warnings, ...misread.flatMap(judge), ...repeatedKeys(document, at)];
  return { value: source, problems };
}

/** The library makes an `Error` of every syntax error, and the traces of very many fill the heap. */
function withoutStackTraces<T>(work: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/**
 * Every key becomes the text that was typed: `007` stays `007`, and so does the inner `{x}` of
 * `{{x}}`, since converting nested keys is exponential.
 */
function flattenKeys(document: Document, text: string): void {
  visit(document, {
    Pair(_, pair) {
      if (isScalar(pair.key)) pair.key.value = pair.key.source ?? pair.key.value;
      if (!isCollection(pair.key)) return;
      const { range } = pair.key;
      pair.key = Object.assign(new Scalar(text.slice(range?.[0], range?.[1])), { range });
    },
  });
}

export function locator(text: string, firstLine: number): Locate {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);
  return (offset) => {
    const { line, col } = lines.linePos(offset);
    return { line: line + firstLine - 1, column: col };
  };
}

function syntaxErrors({ errors }: Document, text: string, at: Locate): Problem[] {
  const placed = errors.map((found) => ({ found, ...at(found.pos[0]) }));
  return firstErrors(placed).map(({ found }) => syntaxError(found, text, at));
}

function syntaxError({ code, pos, message }: YAMLError, text: string, at: Locate): Problem {
  const problem = (cause: string, remedy: string) =>
    error("invalid_yaml", at(pos[0]), `This is not valid YAML: ${visible(cause)}.`, remedy);
  if (code === "TAB_AS_INDENT") return problem(message, "Indent with spaces.");
  if (code === "MULTIPLE_DOCS") return problem("A second document starts here", "Keep only one.");
  const pasted = pastedRemedy(lineAround(text, pos[0]));
  return problem(message, pasted ?? `Check the indentation, brackets and quotes. ${QUOTE_IT}`);
}

/** A remedy for the hard-to-see characters that come with text pasted from a web page or a chat. */
function pastedRemedy(line: string): string | undefined {
  if (line.startsWith("```")) return "Remove the lines of backticks around the YAML.";
  const [space] = /[^\S \t]/.exec(line) ?? [];
  return space && `This line holds the special space ${visible(space)}. Type a plain one there.`;
}

function lineAround(text: string, offset: number): string {
  const start = text.slice(0, offset).lastIndexOf("\n") + 1;
  return text.slice(start).split("\n", 1)[0] ?? "";
}

/**
 * Keeps the first error of each line, up to a limit: a text can have an error at every character.
 */
function firstErrors<T extends Position>(errors: T[]): T[] {
  return errors
    .filter(({ line }, index) => line !== errors[index - 1]?.line)
    .slice(0, MAX_SYNTAX_ERRORS);
}

function unknownAliases(document: Document, at: Locate): Problem[] {
  const problems: Problem[] = [];
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      const msg = `YAML reads ${quoted(`*${alias.source}`)} as an alias, and no anchor has that name.`;
      problems.push(error("invalid_yaml", at(offsetOf(alias)), msg, QUOTE_IT));
    },
  });
  return problems;
}

function repeatedKeys(document: Document, at: Locate): Problem[] {
  const problems: Problem[] = [];
  visit(document, {
    Map(_, map) {
      const lines = new Map<string, number>();
      for (const pair of map.items) {
        const key = keyOf(pair);
        const position = at(offsetOf(pair.key));
        if (lines.has(key)) {
          const msg = `${quoted(key)} is already set on line ${lines.get(key)}.`;
          problems.push(error("duplicate_key", position, msg, "Keep one of the two."));
        } else lines.set(key, position.line);
      }
    },
  });
  return problems;
}

function exceedsAliasLimits(source: YamlSource): boolean {
  try {
    return expandsTooFar(source.value());
  } catch (cause) {
    // The library throws this for an alias that is used too often.
    if (cause instanceof ReferenceError) return true;
    throw cause;
  }
}
