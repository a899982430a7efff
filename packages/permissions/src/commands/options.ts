/** A word of a command. `text` is all of it if it is `literal`. */
export interface Argument {
  text: string;
  literal: boolean;
  /** The word is known only when the line runs, and may expand to an option. */
  mayBeOption: boolean;
}

/** What makes a reading command write a file or run a program. */
export interface Effect {
  /** The same for each spelling of an option. Undefined when the argument is not known yet. */
  name: string | undefined;
  argument: Argument;
}

export type FindEffects = (args: readonly Argument[]) => Effect[];

export const unknownEffect = (argument: Argument): Effect => ({ name: undefined, argument });

/**
 * Finds the listed options, each given as its spellings, also abbreviated or in a cluster. Any word
 * may be an option, even the value of another, so no program's whole syntax has to be known.
 *
 * @param valued The letters that take the rest of their cluster as a value.
 * @param others Options of their own that look like an abbreviation of a listed one.
 */
export function options(list: string[], valued = "", others: string[] = []): FindEffects {
  const listed = list.map((spellings) => spellings.split(" "));
  return (args) =>
    args.flatMap((argument) => {
      if (argument.mayBeOption) return [unknownEffect(argument)];
      const given = optionsIn(argument.text, valued).filter((one) => !others.includes(one));
      return listed
        .filter((spellings) => given.some((one) => spellings.some((s) => s.startsWith(one))))
        .map(([name]) => ({ name, argument }));
    });
}

function optionsIn(word: string, valued: string): string[] {
  if (word.startsWith("--")) return word.match(/^--[^=]+/) ?? [];
  if (!word.startsWith("-")) return [];
  const letters = [...word.slice(1)];
  const last = letters.findIndex((letter) => valued.includes(letter));
  return letters
    .slice(0, last < 0 ? undefined : last + 1)
    .flatMap((letter) => (letter === "-" ? [] : `-${letter}`));
}

/** Options that take no further word as their value. */
const COMPLETE = /^(?:-\d+|--[^=]+=.*|--(?:cached|staged|stat|oneline|name-only|name-status))$/s;

/** For a program that takes no option after `--`, so that any expansion may stand there. */
export function endedByDashes(find: FindEffects): FindEffects {
  return (args) => {
    const end = args.findIndex(({ text, literal }, index) => {
      // In `-e --` the dashes are only a value.
      const previous = args[index - 1]?.text ?? "";
      return literal && text === "--" && (!previous.startsWith("-") || COMPLETE.test(previous));
    });
    return find(end < 0 ? args : args.slice(0, end));
  };
}
