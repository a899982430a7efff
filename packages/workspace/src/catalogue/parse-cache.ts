import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onceEach } from "@troupe/core";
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

type Kind = keyof typeof FILES;

/** A cache as this process has it. No entry is ever out of date, since each is keyed by what was parsed. */
interface Cache {
  entries: Map<string, unknown>;
  hasServedLoad: boolean;
}

/** A large team's cache is large, so one is kept only until memory is next collected. */
const cachesOf = onceEach((_: StateFiles) => new Map<Kind, WeakRef<Cache>>());

function cacheOf(files: StateFiles, kind: Kind): Cache {
  const cache = cachesOf(files).get(kind)?.deref() ?? {
    entries: read(join(files.own, FILES[kind])),
    hasServedLoad: false,
  };
  cachesOf(files).set(kind, new WeakRef(cache));
  return cache;
}

/**
 * Runs a load with what its files parsed to last time. The cache only saves time, so one that cannot be
 * read or written is done without. Its file is for short commands: a process's later loads leave it alone.
 */
export async function withParseCache<T>(
  files: StateFiles,
  kind: Kind,
  load: (cache: ParseCache) => Promise<T>,
): Promise<T> {
  const cache = cacheOf(files, kind);
  const known = cache.entries;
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
  if (grown && !cache.hasServedLoad)
    save(files, join(files.own, FILES[kind]), new Set(used), known);
  cache.hasServedLoad = true;
  return loaded;
}

/** Gives the cache for each load of only some of those files, which must leave the cache as it is. */
export function borrowParseCache(files: StateFiles, kind: Kind) {
  const known = cacheOf(files, kind).entries;
  return async (): Promise<ParseCache> => ({
    get: (key) => known.get(key),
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
