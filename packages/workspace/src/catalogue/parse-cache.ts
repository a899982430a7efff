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

/** A large team's cache is large, so it is held weakly, until the next garbage collection. */
const inMemory = new WeakMap<StateFiles, WeakRef<Map<string, unknown>>>();

/**
 * Runs a load with the cached parse results of its files. The cache only saves time, so a failure to read or
 * write it is ignored. Team loads that are `shared` reuse one cache in memory, and only the first touches the
 * file. Their results share objects, so they must never be handed to a user's code.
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

/** A cache for loads that read only some of the files. It never saves, which would drop the other files' entries. */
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
