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

/** Only regular files are read: a folder called `.env` is a Python environment, and a pipe would block. */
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

/**
 * Reads a path again only when it has changed. Errors are ignored, since an unreadable file cannot be printed either.
 */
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

/** Two changes within one tick of the file system's clock get the same time. Some file systems count whole seconds. */
const isOlderThanATick = ({ ctimeMs }: Stats) =>
  Math.abs(Date.now() - ctimeMs) > (ctimeMs % 1000 === 0 ? 2000 : 20);

/** PowerShell saves UTF-16. The decoder drops the byte order mark. */
const decoded = (bytes: Buffer) =>
  new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);

/**
 * Printing the file can reveal values that loading it would not. So each line is also parsed alone, to catch
 * entries that are commented out or overridden, and as a shell would parse it: there `#` can be part of a
 * word, and `\` escapes.
 */
function entriesIn(text: string): Entries {
  const lines = text.split(/[\r\n]+/).map((line) => line.replace(/^[\s#]+/, ""));
  const alone = lines
    .flatMap((line) => Object.entries(parse(line.replace(/(?<=[^\s"'])#/g, "\0"))))
    .map(([name, value]) => [name, value.replaceAll("\0", "#")] as const)
    // A value that still starts with a quote is only the first line of a multi-line value.
    .filter(([, value]) => !/^["'`]/.test(value));
  const entries = [...Object.entries(parse(text)), ...alone];
  const unescaped = entries
    .filter(([, value]) => value.includes("\\"))
    .map(([name, value]) => [name, value.replace(/\\(["$\\`])/g, "$1")] as const);
  return [...entries, ...unescaped];
}
