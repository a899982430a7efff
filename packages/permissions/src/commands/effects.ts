import { ANYTHING, patternWords } from "../patterns/command.js";
import { gitEffects } from "./git.js";
import {
  type Argument,
  type Effect,
  endedByDashes,
  type FindEffects,
  options,
  unknownEffect,
} from "./options.js";
import { programName, WRAPPERS } from "./programs.js";
import { awkEffects, sedEffects } from "./scripts.js";

/** For a program whose options are whole words, and count wherever they stand. */
function exactly(option: RegExp): FindEffects {
  return (args) =>
    args.flatMap((argument) => {
      if (argument.mayBeOption) return [unknownEffect(argument)];
      return option.test(argument.text) ? [{ name: argument.text, argument }] : [];
    });
}

/** For a program that writes to whatever follows its first operand. */
function secondOperand(valued: RegExp): FindEffects {
  return (args) => {
    const unknown = args.find(({ literal }) => !literal);
    if (unknown) return [unknownEffect(unknown)];
    let at = 0;
    for (let word = args[at]?.text; word && /^-./s.test(word); word = args[at]?.text) {
      at += valued.test(word) ? 2 : 1;
      if (word === "--") break;
    }
    return args.slice(at + 1).map((argument) => ({ name: argument.text, argument }));
  };
}

/** The programs that are granted for reading, as GNU, BSD and their own makers ship them. */
const READERS = new Map(
  Object.entries<FindEffects>({
    git: gitEffects,
    "sed gsed": sedEffects,
    "awk gawk mawk nawk": awkEffects,
    "find gfind": exactly(/^-(?:exec|execdir|ok|okdir|delete|fprint|fprint0|fprintf|fls)$/),
    "fd fdfind": options(["-x --exec", "-X --exec-batch"], "dEteSocj"),
    rg: endedByDashes(options(["--pre", "--hostname-bin"])),
    "ag bat batcat": options(["--pager"]),
    "sort gsort": options(
      ["-o --output", "-T --temporary-directory", "--compress-program"],
      "kStoT",
    ),
    "uniq guniq": secondOperand(/^(?:-[cdiuz]*[fsw]|--(?:skip-fields|skip-chars|check-chars))$/),
    xxd: secondOperand(/^-(?:[cglnos]|cols|len|seek)$/),
    // `-R` writes an HTML page into each folder. An option's value is always the next word, never the rest of a
    // cluster.
    tree: options(["-o", "-R"]),
    "base64 iconv shuf": options(["-o --output"], "fint"),
    file: options(["-C --compile"], "efFmP"),
    less: options(["-o --log-file", "-O --LOG-FILE"]),
    man: options(["-P --pager", "-H --html", "-C --config-file"]),
    yq: options(["-i --inplace --in-place", "-s --split-exp --split-exp-file"], "opI"),
    tar: options(
      [
        ...["-I --use-compress-program", "-F --info-script --new-volume-script", "--to-command"],
        ...[
          "--checkpoint-action",
          "--rsh-command",
          "--rmt-command",
          "--index-file",
          "--volno-file",
        ],
      ],
      "",
      ["--checkpoint"],
    ),
    // Bash takes the word after `-v` for a variable, and runs what its index holds.
    "test [": exactly(/^-v$/),
    printf: (args) => options(["-v"], "v")(args.slice(0, 1)),
  }).flatMap(([names, find]) => names.split(" ").map((name) => [name, find] as const)),
);

/**
 * The first argument by which a reading command would write a file or run a program, unless the
 * pattern that matches the command names it too. Each mention in the pattern admits one use.
 */
export function unnamedEffect(pattern: string, words: readonly Argument[]): Effect | undefined {
  if (!pattern.includes(ANYTHING)) return undefined;
  const written = patternWords(pattern).map((text) => ({
    text,
    literal: true,
    mayBeOption: false,
  }));
  // A rule such as `xargs *` grants any program, so only one that names a reader is about reading.
  if (isWrapper(written) && !written.some(isReader)) return undefined;
  const named = effectsOf(written).map(({ name }) => name);
  return effectsOf(words).find(({ name }) => {
    const index = name === undefined ? -1 : named.indexOf(name);
    if (index >= 0) named.splice(index, 1);
    return index < 0;
  });
}

const nameOf = (word: Argument | undefined) => programName(word?.text ?? "");
const isReader = (word: Argument) => READERS.has(nameOf(word));
const isWrapper = ([name]: readonly Argument[]) => WRAPPERS.has(nameOf(name));

function effectsOf(words: readonly Argument[]): Effect[] {
  const start = isWrapper(words) ? words.findIndex(isReader) : 0;
  const find = READERS.get(nameOf(words[start]));
  // `xargs` adds arguments that are known only when it runs.
  const added = words
    .filter((word, index) => index < start && nameOf(word) === "xargs")
    .map((word) => ({ ...word, literal: false, mayBeOption: true }));
  return find?.([...words.slice(start + 1), ...added]) ?? [];
}
