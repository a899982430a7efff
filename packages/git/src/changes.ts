import { StringDecoder } from "node:string_decoder";
import { TroupeError } from "@troupe/core";
import { isAncestor, noSuchBase, tipsOf } from "./branches.js";
import { Git, literal, type Place, refOf } from "./git.js";

/** A binary file counts no lines. A rename is listed under both names, with its lines under the new one. */
export interface FileChange {
  /** From the repository's top. */
  path: string;
  added: number;
  removed: number;
}

export interface Snapshot {
  commit: string;
  tree: string;
  /** The merge base with the base. */
  baseCommit: string;
  files: FileChange[];
  /** The paths that were unmerged when they were committed. */
  conflicts: string[];
}

/** A branch's position relative to its base. */
export interface Position {
  commit: string;
  tree: string;
  baseCommit: string;
  /** The base's newest commit. */
  tip: string;
}

const PATHS_AT_ONCE = 500;

export async function positionOf(git: Git, branch: string, base: string): Promise<Position> {
  const ref = refOf(branch);
  // A range with three dots is printed as its right end, its left end and their merge bases.
  const found = await git.attempt(["rev-parse", `${ref}^{tree}`, `${refOf(base)}...${ref}`, "--"]);
  const [tree = "", commit = "", tip = "", mergeBase = ""] = found.text.split("\n");
  if (found.ok && mergeBase.startsWith("^"))
    return { commit, tree, tip, baseCommit: mergeBase.slice(1) };
  if (found.ok) {
    const message = `${branch} and ${base} have no commit in common. The work stays on ${branch}.`;
    throw new TroupeError("conflict", "unrelated_base", message);
  }
  if (!(await tipsOf(git, base))[0]) throw noSuchBase(base);
  throw new TroupeError(
    "not_found",
    "no_such_branch",
    `${branch} cannot be read. ${found.complaint}`,
  );
}

/** Whether the branch holds this commit of the base, and a reset or a rebase has dropped it from the base since. */
export async function isDropped(git: Git, takenIn: string, at: Position): Promise<boolean> {
  if (takenIn === at.baseCommit || (await isAncestor(git, takenIn, at.tip))) return false;
  return isAncestor(git, takenIn, at.commit);
}

export async function filesBetween(git: Git, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const entries = await git.list([
    "diff-tree",
    "-r",
    "-z",
    "-M",
    "--numstat",
    "--ignore-submodules=none",
    from,
    to,
  ]);
  const files: FileChange[] = [];
  for (let at = 0; at < entries.length; at++) {
    const [added, removed, ...name] = (entries[at] ?? "").split("\t");
    let path = name.join("\t");
    if (path === "") {
      files.push({ path: entries[++at] ?? "", added: 0, removed: 0 });
      path = entries[++at] ?? "";
    }
    files.push({ path, added: Number(added) || 0, removed: Number(removed) || 0 });
  }
  return files;
}

/** Git's letter for each file that differs: `A` if it was added, `D` if it was deleted. */
export async function lettersBetween(place: Place, from: string, to: string) {
  const form = ["-r", "-z", "--name-status", "--ignore-submodules=none", "--end-of-options"];
  const entries = await new Git(place).list(["diff-tree", ...form, from, to]);
  return new Map(entries.flatMap((letter, at) => (at % 2 ? [] : [[entries[at + 1], letter]])));
}

/** The patch between two commits, whatever the person's settings for diffs. */
export async function diffOf(
  place: Place,
  from: string,
  to: string,
  { stat, maxBytes }: { stat?: boolean; maxBytes?: number } = {},
): Promise<{ text: string; isCut: boolean }> {
  const form = stat ? ["--stat=1000", "--stat-graph-width=30"] : ["--patch"];
  const plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"];
  const { ok, stdout, stopped, complaint } = await new Git(place).attempt(
    ["diff-tree", "-r", "-M", ...form, ...plain, "--end-of-options", from, to, "--"],
    { maxBytes },
  );
  if (!ok && !stopped) {
    throw new TroupeError(
      "not_found",
      "git_failed",
      `${from} and ${to} cannot be compared. ${complaint}`,
    );
  }
  // The decoder holds back a character that the cut has split.
  return {
    text: new StringDecoder().write(stdout.subarray(0, maxBytes)),
    isCut: stopped !== undefined,
  };
}

export async function withMarkers(
  git: Git,
  ref: string,
  paths: readonly string[],
): Promise<string[]> {
  const marked = new Set<string>();
  for (let at = 0; at < paths.length; at += PATHS_AT_ONCE) {
    const some = paths.slice(at, at + PATHS_AT_ONCE).map(literal);
    const search = ["grep", "-lzaE", "--no-color", "^(<{7,}|>{7,}) ", ref, "--", ...some];
    const { ok, exitCode, text, complaint } = await git.attempt(search);
    if (!ok && exitCode !== 1) {
      throw new TroupeError(
        "refused",
        "git_failed",
        `The search for conflict markers failed. ${complaint}`,
      );
    }
    for (const entry of text.split("\0")) marked.add(entry.slice(ref.length + 1));
  }
  return paths.filter((path) => marked.has(path));
}
