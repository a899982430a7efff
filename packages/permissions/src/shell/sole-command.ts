import { parse, type Redirection, type SyntaxNode } from "unbash";
import { syntaxProblem, walk } from "./syntax.js";
import { inputValue, isQuotedText, wordValue } from "./values.js";

/** Bash cannot pass on a NUL, and uses the other two as internal markers. */
const RESERVED_CHARACTERS = ["\0", "\x01", "\x7f"];

interface KnownCommand {
  words: string[];
  stdin: string | undefined;
}

/**
 * The arguments and standard input that bash would give a line's command, when the line is one
 * simple command that can be known without running anything. Otherwise undefined.
 */
export function soleCommand(line: string): KnownCommand | undefined {
  const commands = knownCommands(line);
  return commands?.length === 1 ? commands[0] : undefined;
}

/**
 * The words of each command, when the line is one or more such commands joined by `&&`, `;` or
 * newlines, and nothing else. Otherwise undefined.
 */
export function plainCommands(line: string): string[][] | undefined {
  return knownCommands(line)?.map(({ words }) => words);
}

function knownCommands(line: string): KnownCommand[] | undefined {
  if (RESERVED_CHARACTERS.some((character) => line.includes(character))) return undefined;
  const { commands: statements, errors } = parse(line);
  if (errors?.length || statements.length === 0) return undefined;
  const commands = statements.flatMap(({ command, background }) => {
    if (background) return [undefined];
    const isChain = command.type === "AndOr" && !command.operators.includes("||");
    return (isChain ? command.commands : [command]).map((one) => knownCommand(one, line));
  });
  return commands.every((command) => command !== undefined) ? commands : undefined;
}

function knownCommand(command: SyntaxNode, line: string): KnownCommand | undefined {
  if (command.type !== "Command" || command.name === undefined) return undefined;
  for (const node of walk(command, isQuotedText)) {
    if (node.type === "Assignment" || syntaxProblem(node, line)) return undefined;
  }

  const [input, ...others] = command.redirects.filter((redirect) => !mergesErrors(redirect));
  if (input?.type === "Redirect" || input?.descriptor || others.length > 0) return undefined;
  const stdin = input && inputValue(input);
  const words = [command.name, ...command.args].map(wordValue);
  if (stdin?.literal === false || words.some((word) => !word.literal)) return undefined;
  return { words: words.map((word) => word.text), stdin: stdin?.text };
}

/** The subject, when the line is `nxs skills show SUBJECT` and nothing else. */
export function shownSubject(line: string): string | undefined {
  const { words = [] } = soleCommand(line) ?? {};
  const [program, area, command, subject, ...rest] = words;
  const shows = program === "nxs" && area === "skills" && command === "show";
  return shows && rest.length === 0 && !subject?.startsWith("-") ? subject : undefined;
}

/** `2>&1` */
function mergesErrors(redirect: Redirection): boolean {
  if (redirect.operator !== ">&" || redirect.descriptor?.type !== "FileDescriptor") return false;
  return redirect.descriptor.value === 2 && redirect.target?.text === "1";
}
