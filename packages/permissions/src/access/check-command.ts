import type { Command, CommandArgument, SyntaxNode } from "unbash";
import { unnamedEffect } from "../commands/effects.js";
import { plainGit } from "../commands/git.js";
import { isHarmless } from "../commands/harmless.js";
import type { Argument } from "../commands/options.js";
import { programName } from "../commands/programs.js";
import { ANYTHING, matchesCommand } from "../patterns/command.js";
import { wordValue } from "../shell/values.js";
import type { FileTool } from "./grants.js";
import type { ShellFault } from "./verdict.js";

/**
 * Where a path leads from the workspace's root: to the root, to a plain folder of the same
 * repository, or elsewhere.
 */
export type Place = "root" | "inside" | "elsewhere";

/** What one command of a line is judged by. */
export interface LineContext {
  line: string;
  patterns: readonly string[];
  /** All of the line's commands, and those among them that read a pipe. */
  commands: readonly Command[];
  piped: ReadonlySet<SyntaxNode>;
  hasLoop: boolean;
  placeOf(path: string): Place;
}

/** Why no rule admits a command that needs one. */
export function commandFault(command: Command, context: LineContext): ShellFault | undefined {
  if (needsNoRule(command, context)) return undefined;
  const words = argumentsOf(command);
  const git = plainGit(words);
  const stays = git && (git.folder === undefined || mayEnter(git.folder, command, context));
  const effects = [words, ...(stays ? [git.words] : [])].flatMap((form) =>
    context.patterns
      .filter((pattern) => matchesCommand(pattern, textsOf(form)))
      .map((pattern) => unnamedEffect(pattern, form)),
  );
  if (effects.includes(undefined)) return undefined;

  const text = context.line.slice(command.pos, command.end);
  const [effect] = effects;
  if (effect?.name !== undefined) {
    return { kind: "effect_not_granted", text, argument: effect.argument.text };
  }
  if (effect) return { kind: "argument_unknown", text };
  const moves = words[0]?.text === "cd" || (git && !stays);
  return { kind: moves ? "folder_not_granted" : "command_not_granted", text };
}

/** A harmless command, or a `cd` after which each rule means what it meant before. */
export function needsNoRule(command: Command, context: LineContext): boolean {
  const [name, folder, ...others] = argumentsOf(command);
  if (name?.text !== "cd") return isHarmless(command, context.piped.has(command));
  if (!folder?.literal || !/^[^-]/.test(folder.text) || others.length > 0) return false;
  return mayEnter(folder.text, command, context);
}

/**
 * Below the root, `npm test` or `cat docs/*` would mean something else. Only git's reading commands,
 * granted with any arguments, mean the same in the whole repository.
 */
function mayEnter(folder: string, mover: Command, context: LineContext): boolean {
  const place = context.placeOf(folder);
  if (place !== "inside") return place === "root";
  // In a loop, a second `cd` would start where the first ended, which `placeOf` cannot know.
  if (context.hasLoop) return false;
  return context.commands.every((command) => {
    const git = plainGit(argumentsOf(command));
    if (!git) return command === mover || isHarmless(command, context.piped.has(command));
    if (!git.reads || (git.folder !== undefined && command !== mover)) return false;
    const anyUse = [...textsOf(git.words.slice(0, 2)), ANYTHING];
    return context.patterns.some((pattern) => matchesCommand(pattern, anyUse));
  });
}

export function wordsOf(command: Command): string[] {
  return textsOf(argumentsOf(command));
}

const textsOf = (words: readonly Argument[]) => words.map(({ text }) => text);

function argumentsOf({ name, args }: Command): Argument[] {
  return (name ? [name, ...args] : []).map((word) => {
    const { text, literal } = wordValue(word);
    return { text, literal, mayBeOption: !literal && (/^[-*]/.test(text) || maySplit(word)) };
  });
}

/** Whether a variable's value can become a word of its own. */
function maySplit(word: CommandArgument): boolean {
  if (word.type !== "Word") return true;
  return (word.parts ?? []).some(({ type, text }) =>
    type === "DoubleQuoted" ? /\$\{?@/.test(text) : type !== "SingleQuoted" && text.includes("$"),
  );
}

const STAND_INS: [FileTool, RegExp][] = [
  ["Edit", /^(?:sed|perl)(?: \S+)* (?:-[a-zA-Z]*i|--in-place)|^patch\b/],
  ["Read", /^(?:cat|head|tail|less|more|nl|bat|sed|awk|wc)(?: |$)/],
  ["Grep", /^(?:grep|egrep|fgrep|rg|ag|ack|git grep)(?: |$)/],
  ["Glob", /^(?:find|fd|ls|tree|git ls-files)(?: |$)/],
  ["Write", /^(?:tee|touch|mkdir)(?: |$)/],
];

/** The file tool that does what a command is usually run for. */
export function toolFor(command: Command): FileTool | undefined {
  const [name = "", ...args] = wordsOf(command);
  const start = [programName(name), ...args.slice(0, 3)].join(" ");
  return STAND_INS.find(([, use]) => use.test(start))?.[0];
}
