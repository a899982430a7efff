import { nearest } from "@troupe/core";
import { COMMANDS, PROGRAMS, type Program, TOPICS } from "../commands/index.js";
import { UsageError } from "./failure.js";

/** Where the leading words of a command line lead. */
export interface Route {
  program: Program;
  /** A key of `COMMANDS` or of `TOPICS`. */
  id: string;
  /** The same place as the user spells it: `nxc send`, or `nxs chat send`. */
  typed: string;
  rest: string[];
}

export const below = (topic: string, word: string) => `${topic} ${word}`.trimStart();

/** Follows the words as far as they name topics and commands. */
export function route(program: Program, argv: readonly string[]): Route {
  let id: string = PROGRAMS[program];
  let typed: string = program;
  const rest: string[] = [];
  for (const [index, word] of argv.entries()) {
    if (children(id).includes(word)) {
      id = below(id, word);
      typed = `${typed} ${word}`;
    } else if (word === "--json") rest.push(word);
    else if (word === "help" && index === 0) rest.push("--help");
    else return { program, id, typed, rest: [...rest, ...argv.slice(index)] };
  }
  return { program, id, typed, rest };
}

/** The commands at any depth under a topic, without the topic's own words. */
export function commandsUnder(topic: string): { id: string; name: string }[] {
  const prefix = below(topic, "");
  return Object.keys(COMMANDS)
    .filter((id) => id.startsWith(prefix))
    .map((id) => ({ id, name: id.slice(prefix.length) }));
}

/** The words that may follow a topic. */
export function children(topic: string): string[] {
  return [...new Set(commandsUnder(topic).map(({ name }) => name.split(" ")[0] ?? name))];
}

/** One line on a command or a topic. */
export async function summaryOf(id: string): Promise<string | undefined> {
  return (await COMMANDS[id]?.())?.default.summary ?? TOPICS[id];
}

export function unknownCommand({ program, id, typed }: Route, word: string): UsageError {
  const sibling = nearest(word, children(id));
  const elsewhere = [...Object.keys(COMMANDS), ...Object.keys(TOPICS)].find(
    (other) => other.split(" ").at(-1) === word,
  );
  const inside = commandsUnder(id).find(({ name }) => name.endsWith(` ${word}`));
  const guess =
    (inside && `${typed} ${inside.name}`) ??
    (elsewhere && spell(program, elsewhere)) ??
    (sibling && `${typed} ${sibling}`);
  const advice = guess ? ` Did you mean \`${guess}\`?` : "";
  return new UsageError(`There is no command "${word}".${advice}`, "unknown_command");
}

function spell(program: Program, id: string): string {
  const found = commandsUnder(PROGRAMS[program]).find((command) => command.id === id);
  return found ? `${program} ${found.name}` : `nxs ${id}`;
}
