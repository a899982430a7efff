import { readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";

export type Entries = readonly (readonly [name: string, value: string])[];

const EXAMPLE = /[._-](example|sample|template|dist)($|[._-])/i;
const LARGEST_BYTES = 4 * 2 ** 20;
const MOST_REMEMBERED = 1024;

const listings = remembering<readonly string[]>((folder) =>
  readdirSync(folder)
    .filter((name) => name.startsWith(".env") && !EXAMPLE.test(name))
    .sort()
    .map((name) => join(folder, name)),
);

/** A folder of that name is a Python environment, and a pipe would block. */
const contents = remembering<Entries>((file, stats) =>
  stats.isFile() && stats.size <= LARGEST_BYTES ? entriesIn(decoded(readFileSync(file))) : [],
);

/**
 * The entries of each `.env*` file in a folder, as they are now. While nothing changes, this costs one
 * `stat` for the folder and one for each file, and gives the same arrays.
 */
export function envFilesIn(folder: string): Entries[] {
  return listings(folder)?.map((file) => contents(file) ?? NONE) ?? [];
}

const NONE: Entries = [];

/** Reads a path again only when it has changed. What cannot be read here cannot be printed either. */
function remembering<T>(read: (path: string, stats: Stats) => T) {
  const known = new Map<string, { stats: Stats; isSettled: boolean; value: T }>();
  return (path: string): T | undefined => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const last = known.get(path);
      if (last?.isSettled && isSame(last.stats, stats)) return last.value;
      if (known.size >= MOST_REMEMBERED) known.clear();
      const isSettled = isOlderThanATick(stats);
      const value = read(path, stats);
      known.set(path, { stats, isSettled, value });
      return value;
    } catch {
      return undefined;
    }
  };
}

const isSame = (a: Stats, b: Stats) =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;

/** Two changes within one tick of the file system's clock leave the same time. Some count whole seconds. */
const isOlderThanATick = ({ ctimeMs }: Stats) =>
  Math.abs(Date.now() - ctimeMs) > (ctimeMs % 1000 === 0 ? 2000 : 20);

/** PowerShell saves UTF-16. The decoder drops the byte order mark. */
const decoded = (bytes: Buffer) =>
  new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);

/**
 * Printing the file shows more than loading it gives. So each line also counts alone, for an entry that
 * is commented out or overridden, and as a shell reads it: there `#` can be part of a word, and `\` escapes.
 */
function entriesIn(text: string): Entries {
  const lines = text.split(/[\r\n]+/).map((line) => line.replace(/^[\s#]+/, ""));
  const alone = lines
    .flatMap((line) => Object.entries(parse(line.replace(/(?<=[^\s"'])#/g, "\0"))))
    .map(([name, value]) => [name, value.replaceAll("\0", "#")] as const)
    // The first line of several.
    .filter(([, value]) => !/^["'`]/.test(value));
  const entries = [...Object.entries(parse(text)), ...alone];
  const unescaped = entries
    .filter(([, value]) => value.includes("\\"))
    .map(([name, value]) => [name, value.replace(/\\(["$\\`])/g, "$1")] as const);
  return [...entries, ...unescaped];
}
