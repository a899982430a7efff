// A mount can protect neither a file that does not exist nor a link. So those are looked at after each
// line, and what has taken their place is moved aside.

import { lstatSync, readlinkSync, renameSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Area, accessAt, type Rule, realPath } from "./rules.js";

export interface Unmounted {
  path: string;
  /** Where it leads, if it is a link. */
  target: string | undefined;
}

function entryAt(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function unmountedOf(rules: readonly Rule[], areas: readonly Area[]): Unmounted[] {
  const mounted = areas.filter(({ found }) => found);
  const known = new Map<string, string>();
  return rules.flatMap((rule) => {
    if (rule.effect !== "protect") return [];
    const path = join(realPath(dirname(rule.path), known), basename(rule.path));
    if (accessAt(mounted, dirname(path)) !== "write") return [];
    if (accessAt(areas, realPath(path, known)) === "write") return [];
    const entry = entryAt(path);
    if (entry && !entry.isSymbolicLink()) return [];
    return [{ path, target: entry && readlinkSync(path) }];
  });
}

/** Nothing is deleted, since a person may have made the file at that moment. Gives the new names. */
export function putBack(all: readonly Unmounted[]): { path: string; aside: string }[] {
  return all.flatMap(({ path, target }) => {
    const entry = entryAt(path);
    if (entry?.isSymbolicLink() && readlinkSync(path) === target) return [];
    let aside = `${path}.refused`;
    for (let count = 2; entryAt(aside); count++) aside = `${path}.refused-${count}`;
    if (entry) renameSync(path, aside);
    if (target !== undefined) symlinkSync(target, path);
    return entry ? [{ path, aside }] : [];
  });
}
