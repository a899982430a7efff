import { posix } from "node:path";
import { fold } from "../paths.js";

/** A word of a command. Undefined stands for any words at all, known only when the line runs. */
export type Word = string | undefined;

export function programName(word: string): string {
  return fold(posix.basename(word));
}

export function isOption(word: Word): boolean {
  return word !== undefined && /^[-+]./.test(word);
}

/**
 * How many arguments it takes to be sure of having passed `operands` operands and one more. Which
 * options take a value is not known, so a word that follows an option may be either.
 */
export function leadingCount(args: readonly Word[], operands = 0): number {
  let passed = 0;
  for (const [index, word] of args.entries()) {
    if (word === undefined || word === "-" || isOption(word) || word.includes("=")) continue;
    const previous = index === 0 ? "" : args[index - 1];
    if (previous === undefined || (isOption(previous) && !previous.includes("="))) continue;
    if (passed++ === operands) return index + 1;
  }
  return args.length;
}
