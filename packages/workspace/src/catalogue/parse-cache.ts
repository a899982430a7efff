import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ParseCache } from "@troupe/declarations";
import { forgeryCheck } from "@troupe/exec";
import { prepareStateFolder, type StateFiles, writeWhole } from "../places/state-folder.js";

/** A cache keeps only what its last load used, so each kind of load has a file of its own. */
const FILES = {
  team: "parse-cache.json",
  outline: "outline-cache.json",
  rules: "rules-cache.json",
  hook: "hook-cache.json",
};

/** A large team's cache is large, so it is kept only until memory is next collected. */
const inMemory = new WeakMap<StateFiles, WeakRef<Map<string, unknown>>>();

/**
 * Runs a load with what its files parsed to last time. The cache only saves time, so one that cannot be
 * read or written is done without. Team loads that are `shared` go on from one another in memory, and leave the file
 * alone after the first. Their results have objects in common, so no user's code may get them.
 */
export async function withParseCache<T>(
  files: StateFiles,
  kind: keyof typeof FILES,
  load: (cache: ParseCache) => Promise<T>,
  { shared = false } = {},
): Promise<T> {
  const file = join(files.own, FILES[kind]);
  const kept = shared ? inMemory.get(files)?.deref() : undefined;
  const known = kept ?? read(file);
  if (shared) inMemory.set(files, new WeakRef(known));
  const used: string[] = [];
  let grown = false;
  const loaded = await load({
    // Compared with the times of files, so it is the system's clock and never a simulated one.
    openedAt: Date.now(),
    forgedBy: await forgeryCheck(files.unmounted),
    get(key) {
      used.push(key);
      return known.get(key);
    },
    set(key, value) {
      used.push(key);
      known.set(key, value);
      grown = true;
    },
  });
  if (grown && !kept) save(files, file, new Set(used), known);
  return loaded;
}

/** Gives the cache for each load of only some of those files, which must leave the cache as it is. */
export function borrowParseCache(files: StateFiles, kind: keyof typeof FILES) {
  const known = new Map<string, unknown>();
  return async (): Promise<ParseCache> => ({
    get(key) {
      if (!known.has(key)) known.set(key, read(join(files.own, FILES[kind])).get(key));
      return known.get(key);
    },
    set: (key, value) => known.set(key, value),
    forgedBy: await forgeryCheck(files.unmounted),
  });
}

function read(file: string): Map<string, unknown> {
  try {
    return new Map(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return new Map();
  }
}

function save(
  files: StateFiles,
  file: string,
  used: Set<string>,
  known: Map<string, unknown>,
): void {
  const entries = [...known].filter(([key]) => used.has(key));
  try {
    prepareStateFolder(files);
    writeWhole(file, JSON.stringify(entries));
  } catch {
    // The next load parses again.
  }
}
