// What changes in the person's own working copy between two moments. Nothing is written there, or in its git folder.

import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { TroupeError } from "@troupe/core";
import { type FileVersion, VersionReader } from "./file-versions.js";
import { Git, type Place } from "./git.js";
import { findRepository } from "./repository.js";

/** The working copy at one moment: a commit, and the files that differ from it. Outside a repository all do. */
export interface Baseline {
  head: string | null;
  files: [path: string, version: FileVersion | null][];
}

/** A version is null where there was no file. */
export interface FileEdit {
  /** From the repository's top, or else from the workspace's folder. */
  path: string;
  before: FileVersion | null;
  after: FileVersion | null;
}

type Mask = (text: string) => string;

const MOST_FILES = 20_000;
const PATIENCE = { timeoutMs: 30_000 };
const NEVER_LISTED = new Set([".git", ".nxs", "troupe-state", "node_modules"]);

export async function baselineOf(place: Place, mask: Mask): Promise<Baseline> {
  const { git, head, paths } = await uncommittedIn(place);
  const reader = new VersionReader(git, mask);
  const files: Baseline["files"] = [];
  for (const path of paths) files.push([path, await reader.onDisk(path)]);
  return { head, files };
}

/** By path. It does not matter whether an edit has been committed since. */
export async function editsSince(
  place: Place,
  baseline: Baseline,
  mask: Mask,
): Promise<FileEdit[]> {
  const { git, head, paths } = await uncommittedIn(place);
  const known = new Map(baseline.files);
  const hasMoved = head !== baseline.head;
  const needsTree = hasMoved || paths.some((path) => !known.has(path));
  const then = await filesOf(git, needsTree ? baseline.head : null);
  const now = hasMoved ? await filesOf(git, head) : then;
  const committed = (hasMoved ? [...then.keys(), ...now.keys()] : []).filter(
    (path) => then.get(path)?.line !== now.get(path)?.line,
  );
  const candidates = [...new Set([...known.keys(), ...paths, ...committed])].sort();

  const originals = await new VersionReader(git, mask).inGit(
    candidates.flatMap((path) => (known.has(path) ? [] : (then.get(path) ?? []))),
  );
  const reader = new VersionReader(git, mask);
  const edits: FileEdit[] = [];
  for (const path of candidates) {
    const before = known.has(path) ? (known.get(path) ?? null) : (originals.get(path) ?? null);
    const after = await reader.onDisk(path, before);
    if (!isSameVersion(before, after)) edits.push({ path, before, after });
  }
  return edits;
}

export const isSameVersion = (a: FileVersion | null, b: FileVersion | null): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

/** It enters no nested repository, whose settings a persona could have written. */
async function uncommittedIn(place: Place) {
  const top = findRepository(place)?.top;
  const git = new Git(place, top);
  if (!top) return { git, head: null, paths: await filesUnder(place.root) };
  const form = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
  const scope = ["--untracked-files=all", "--ignore-submodules=all"];
  const entries = await git.list(["status", ...form, ...scope], PATIENCE);
  const head = /^# branch\.oid (\w+)$/.exec(entries[0] ?? "")?.[1] ?? null;
  const paths = entries
    .flatMap((entry) => /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.*[^/])$/s.exec(entry)?.[1] ?? [])
    .filter((path) => !path.split("/").includes(".nxs"));
  checkFew(paths.length);
  return { git, head, paths: [...new Set(paths)] };
}

async function filesUnder(root: string): Promise<string[]> {
  const [folders, files]: [string[], string[]] = [[""], []];
  for (const folder of folders) {
    // A folder that is unreadable, or has just been deleted, counts as empty.
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    for (const entry of entries.filter(({ name }) => !NEVER_LISTED.has(name)))
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    checkFew(files.length + folders.length);
  }
  return files;
}

function checkFew(files: number): void {
  if (files <= MOST_FILES) return;
  const msg = `The working copy has over ${MOST_FILES} files that are not committed.`;
  throw new TroupeError("refused", "too_many_files", msg);
}

async function filesOf(git: Git, commit: string | null) {
  const lines = commit ? await git.list(["ls-tree", "-r", "-z", "-l", commit], PATIENCE) : [];
  return new Map(
    lines.flatMap((line) => {
      const [, mode = "", blob = "", size, path] =
        /^(\d+) blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
      return path ? [[path, { line, path, mode, blob, size: Number(size) }] as const] : [];
    }),
  );
}
