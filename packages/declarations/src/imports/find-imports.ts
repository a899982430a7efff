import { existsSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { listFolder } from "../files/read.js";
import { inFile, START, warning } from "../problems/problem.js";

export interface Found {
  /** Ordered by import path, and then by name. Each file appears once, however many links lead to it. */
  files: string[];
  /** Where the links among them lead, whether or not anything is there. */
  targets: string[];
  diagnostics: Diagnostic[];
}

/** More than any collection has, and few enough that a wrong path does not stall every command. */
const MOST_FOLDERS = 20_000;

/** Which of a folder's files are wanted, and whether its subfolders may hold more. */
type Pick = (names: string[]) => { wanted: string[]; descend: boolean };

export const findAgents = (paths: readonly string[], root: string) =>
  find(paths, root, (names) => ({
    wanted: names.filter((name) => /\.md$/i.test(name)),
    descend: true,
  }));

/** What lies below a skill is its reference material. */
export const findSkills = (paths: readonly string[], root: string) =>
  find(paths, root, (names) => {
    const wanted = names.filter((name) => name.toLowerCase() === "skill.md").slice(0, 1);
    return { wanted, descend: wanted.length === 0 };
  });

export const findServerLists = (paths: readonly string[]): Found => ({
  files: [...paths],
  targets: paths.flatMap((path) => targetOf(path) ?? []),
  diagnostics: [],
});

function find(paths: readonly string[], root: string, pick: Pick): Found {
  const found: Found = { files: [], targets: [], diagnostics: [] };
  const seen = new Set<string>();
  let folders = 0;
  const skip = (path: string, msg: string, remedy: string) =>
    found.diagnostics.push(...inFile(path, [warning("unread_file", START, msg, remedy)]));

  function visit(path: string, real: string, isFolder: boolean): void {
    if (seen.has(real)) return;
    seen.add(real);
    if (!isFolder) found.files.push(path);
    else if (++folders <= MOST_FOLDERS) list(path, real);
    else if (folders === MOST_FOLDERS + 1) {
      const msg = `An import may hold ${MOST_FOLDERS} folders. This one and those after it are not read.`;
      skip(path, msg, "Import a narrower path.");
    }
  }

  function list(path: string, real: string): void {
    const { value = [], problems } = listFolder(path);
    found.diagnostics.push(...inFile(path, problems));
    const entries = value.filter(({ name }) => !name.startsWith(".") && name !== "node_modules");
    const { wanted, descend } = pick(entries.map(({ name }) => name));
    for (const entry of entries) {
      const child = join(path, entry.name);
      const isWanted = wanted.includes(entry.name);
      if (!isWanted && !descend) continue;
      if (entry.isSymbolicLink()) follow(child, isWanted);
      else if (isWanted || entry.isDirectory())
        visit(child, join(real, entry.name), entry.isDirectory());
    }
  }

  function follow(path: string, isWanted: boolean): void {
    const real = targetOf(path) ?? path;
    const isThere = existsSync(path);
    const isFolder = isThere && statSync(path).isDirectory();
    if (isThere && !isFolder && !isWanted) return;
    if (holds(real, root)) {
      skip(path, "This holds the whole workspace, and is not read.", "Import a folder within it.");
      return;
    }
    if (real !== path) found.targets.push(real);
    // Reading a link that leads nowhere reports it.
    visit(path, real, isFolder);
  }

  for (const path of paths) follow(path, true);
  return found;
}

export const holds = (folder: string, path: string): boolean =>
  relative(folder, path).split("/")[0] !== "..";

/** Where a path leads through symbolic links. Undefined if it leads to itself, or cannot be resolved. */
export function targetOf(path: string): string | undefined {
  try {
    const real = existsSync(path)
      ? realpathSync.native(path)
      : resolve(realpathSync.native(dirname(path)), readlinkSync(path));
    return real === path ? undefined : real;
  } catch {
    return undefined;
  }
}
