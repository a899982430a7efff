import { nearest } from "@troupe/core";
import { UsageError } from "./failure.js";
import type { Interfaces } from "./oclif.js";

/** Whether one of the flags stands before `--`, after which everything is text. */
export function hasFlag(argv: readonly string[], ...names: string[]): boolean {
  const end = argv.indexOf("--");
  return argv.slice(0, end === -1 ? undefined : end).some((token) => names.includes(token));
}

const FLAG = /^(--?[a-z][\w-]*)(=.*)?$/is;

/**
 * Puts the flags first and the arguments after `--`. Left alone, oclif takes a Markdown list for
 * an unknown flag, and the text after a repeatable flag for one more of its values.
 */
export function flagsFirst(argv: readonly string[], declared: Interfaces.FlagInput): string[] {
  const known = new Map<string, Interfaces.FlagInput[string]>(
    Object.entries(declared).flatMap(([name, flag]) =>
      [name, ...(flag.aliases ?? [])].map((spelling) => [`--${spelling}`, flag] as const),
    ),
  );
  const flags: string[] = [];
  const args: string[] = [];
  const queue = [...argv];
  for (let token = queue.shift(); token !== undefined && token !== "--"; token = queue.shift()) {
    const [, name, attached] = FLAG.exec(token) ?? [];
    const flag = name && known.get(name);
    if (!flag) {
      if (name && !/\s/.test(token)) throw unknownFlag(name, [...known.keys()]);
      args.push(token);
    } else if (flag.type === "boolean") {
      if (attached) throw new UsageError(`${name} takes no value.`);
      flags.push(name);
    } else {
      const value = attached?.slice(1) ?? queue.shift();
      if (value === undefined || known.has(value)) throw new UsageError(`${name} needs a value.`);
      flags.push(name, value);
    }
  }
  return [...flags, "--", ...args, ...queue];
}

function unknownFlag(name: string, known: string[]): UsageError {
  const guess = nearest(name, known);
  const advice = guess ? `Did you mean ${guess}?` : "If it is meant as text, put -- before it.";
  return new UsageError(`There is no flag ${name}. ${advice}`, "unknown_flag");
}
