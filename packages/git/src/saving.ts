// Brings whatever state a worktree is in onto its branch.

import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { TroupeError } from "@troupe/core";
import { isAncestor, refuseCheckedOut, tipsOf } from "./branches.js";
import { type Position, positionOf, withMarkers } from "./changes.js";
import { type Committer, commitCommand, type NewCommit } from "./commits.js";
import { lastWithoutCopies, unstageCopies } from "./copies.js";
import { type Git, refOf } from "./git.js";
import { entriesOf, headOf, type Repository, textOf, unfinishedIn } from "./repository.js";
import {
  cleanSubmodules,
  dissolveNested,
  hasSubmodules,
  saveSubmodules,
  updateSubmodules,
} from "./submodules.js";

/** A finished worktree, in which `git` runs. */
export interface OpenWorktree {
  git: Git;
  repository: Repository;
  admin: string;
  branch: string;
  base: string;
  copied: ReadonlySet<string>;
  committer: Committer;
}

export interface Saved extends Position {
  conflicts: string[];
}

/** In the admin folder: every path that was unmerged when it was staged, which git then forgets. */
const UNMERGED = "troupe-unmerged";

const UNFINISHED_FILE =
  /^(MERGE_|BISECT_|rebase-|sequencer$|SQUASH_MSG$|AUTO_MERGE$|(REBASE|REVERT|CHERRY_PICK)_HEAD$)/;

/**
 * Nothing else works here between steps, so any lock was left by a process that died. A link among git's
 * own files, or a repository that poses as a submodule, would let a persona act through the engine.
 */
export async function clearLeftovers({
  git,
  admin,
  repository,
  branch,
}: OpenWorktree): Promise<void> {
  const own = entriesOf(admin).filter((name) => name.endsWith(".lock"));
  for (const name of own) rmSync(join(admin, name), { force: true });
  rmSync(join(repository.common, `${refOf(branch)}.lock`), { force: true });
  removeLinks(admin);
  if (hasSubmodules(git)) await dissolveNested(git, admin);
}

function removeLinks(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isSymbolicLink()) rmSync(join(folder, entry.name));
    else if (entry.isDirectory() && !/^(modules|nested-\w+)$/.test(entry.name))
      removeLinks(join(folder, entry.name));
  }
}

export async function isOnBranch({ git, admin, branch }: OpenWorktree): Promise<boolean> {
  return !unfinishedIn(admin) && (await headOf(git, admin)) === refOf(branch);
}

export async function save(worktree: OpenWorktree, message: string): Promise<Saved> {
  const { git, admin, branch, base, copied } = worktree;
  const earlier = (await isOnBranch(worktree)) ? [] : await returnToBranch(worktree, message);
  const position = await positionOf(git, branch, base).catch(async (error) => {
    // A base that is gone is no reason to leave the work uncommitted.
    await returnToBranch(worktree, message);
    throw error;
  });
  const { tree, conflicts: unmerged } = await stage(worktree, message, position.baseCommit);
  // The save that first met a conflict may have been cut short before it could name it.
  const noted = new Set(textOf(admin, UNMERGED)?.split("\0").filter(Boolean));
  const marked = await withMarkers(git, tree, [...noted]);
  const conflicts = [...new Set([...earlier, ...unmerged, ...marked])];
  // Commits in which a persona added a copied ignored file are squashed into this one, so no push exposes it.
  const parent = await lastWithoutCopies(git, copied, position.commit, position.tip);
  if (parent === position.commit && tree === position.tree) return { ...position, conflicts };
  const parents =
    parent === position.commit ? [parent] : await independent(git, [parent, position.baseCommit]);
  const commit = await write(worktree, { tree, parents, message });
  await git.run(["update-ref", "-m", "troupe: save", refOf(branch), commit, position.commit]);
  return { ...position, commit, tree, conflicts };
}

/** Merges into HEAD. Gives false if that stopped at a conflict, which is then left to be committed. */
export async function merge(
  worktree: OpenWorktree,
  commit: string,
  message: string,
): Promise<boolean> {
  const { git, admin, branch, committer, repository } = worktree;
  const plain = ["--ff", "--no-autostash", "--no-gpg-sign", "--no-verify-signatures", "--no-log"];
  const { ok, complaint } = await git.attempt(
    [
      "merge",
      "--quiet",
      "--no-edit",
      ...plain,
      "--allow-unrelated-histories",
      "-m",
      message,
      commit,
    ],
    { config: { ...committer.config, [`branch.${branch}.mergeOptions`]: "" } },
  );
  if (!ok && !existsSync(join(admin, "MERGE_HEAD"))) {
    throw new TroupeError(
      "conflict",
      "merge_failed",
      `${commit} cannot be merged into ${branch}. ${complaint}`,
    );
  }
  // A submodule left at its old commit would be saved as a change back to it.
  await updateSubmodules(git, repository);
  return ok;
}

export async function restore(worktree: OpenWorktree, commit: string): Promise<void> {
  const { git, admin, branch, copied, repository } = worktree;
  if (!(await isOnBranch(worktree))) {
    await refuseCheckedOut(git, branch, git.cwd);
    forgetUnfinished(admin);
    await git.run(["symbolic-ref", "HEAD", refOf(branch)]);
  }
  await unstageCopies(git, copied, commit);
  await git.run(["reset", "--quiet", "--hard", commit, "--"]);
  // Listed after the reset, since the commit's own `.gitignore` says what is ignored.
  for (const path of await git.list(["ls-files", "-z", "--others", "--exclude-standard"])) {
    if (!copied.has(path.replace(/\/$/, ""))) removeUntracked(git.cwd, path);
  }
  await cleanSubmodules(git);
  await updateSubmodules(git, repository);
}

/** Also removes the folders that this leaves empty. */
function removeUntracked(top: string, path: string): void {
  rmSync(join(top, path), { recursive: true, force: true });
  const folder = dirname(path);
  if (folder !== "." && entriesOf(join(top, folder)).length === 0) removeUntracked(top, folder);
}

/** Puts every file into the index, with any conflict markers in it. */
async function stage(worktree: OpenWorktree, message: string, baseCommit: string | undefined) {
  const { git, admin, copied, committer } = worktree;
  const index = `\0${await git.run(["ls-files", "-z", "--stage"])}`;
  const unmerged = [...index.matchAll(/\0\d+ \w+ [123]\t([^\0]+)/g)];
  const conflicts = [...new Set(unmerged.map(([, path = ""]) => path))];
  if (conflicts.length > 0) appendFileSync(join(admin, UNMERGED), `\0${conflicts.join("\0")}\0`);
  if (index.includes("\x00160000 ")) await dissolveNested(git, admin);
  await saveSubmodules(git, message, committer);
  const sparse = existsSync(join(admin, "info/sparse-checkout")) ? ["--sparse"] : [];
  const add = [["add", "--all", ...sparse], { config: { "core.safecrlf": "false" } }] as const;
  const { ok, stderr } = await git.attempt(...add);
  // Git warns of a repository that it meets among the files, or fails at it.
  if (!ok || stderr !== "") {
    if ((await dissolveNested(git, admin)) || !ok) await git.run(...add);
  }
  if (baseCommit) await unstageCopies(git, copied, baseCommit);
  return { tree: await git.run(["write-tree"]), conflicts };
}

/**
 * Commits the files where HEAD stands, merges in what only the branch has, and makes that the branch.
 * HEAD is detached meanwhile, so no other branch moves. Gives the paths that were unmerged.
 */
async function returnToBranch(worktree: OpenWorktree, message: string): Promise<string[]> {
  const { git, admin, branch, base, committer } = worktree;
  await refuseCheckedOut(git, branch, git.cwd);
  const stash = ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"]
    .map((file) => textOf(admin, file))
    .find(Boolean);
  const [commit, tip] = await tipsOf(git, branch, base);
  const commitHere = () => commitDetached(worktree, message, tip ?? commit);
  const conflicts = await commitHere();
  if (
    commit &&
    !(await isAncestor(git, commit, "HEAD")) &&
    !(await merge(worktree, commit, message))
  ) {
    conflicts.push(...(await commitHere()));
  }
  if (stash) {
    await git.attempt(["stash", "apply", "--quiet", stash], { config: committer.config });
    conflicts.push(...(await commitHere()));
  }
  await git.run(["update-ref", "-m", "troupe: save", refOf(branch), "HEAD", commit ?? ""]);
  await git.run(["symbolic-ref", "HEAD", refOf(branch)]);
  return conflicts;
}

async function commitDetached(
  worktree: OpenWorktree,
  message: string,
  tip: string | undefined,
): Promise<string[]> {
  const { git, admin } = worktree;
  const { tree, conflicts } = await stage(worktree, message, tip);
  const found = await git.attempt(["rev-parse", "HEAD", "HEAD^{tree}", "--"]);
  const [head, before] = found.ok ? found.text.split("\n") : [];
  const merged = textOf(admin, "MERGE_HEAD")?.split("\n") ?? (await replayedSoFar(worktree));
  const parents = [...(head ? [head] : []), ...merged];
  const commit =
    head && tree === before && merged.length === 0
      ? head
      : await write(worktree, { tree, parents, message });
  await git.run(["update-ref", "--no-deref", "HEAD", commit]);
  forgetUnfinished(admin);
  return conflicts;
}

/**
 * The commit at which a rebase stopped. With it as a parent, merging the branch brings only the commits
 * that were still to come. That does not hold if an older one was put off until later.
 */
async function replayedSoFar({ git, admin }: OpenWorktree): Promise<string[]> {
  const stopped = textOf(admin, "REBASE_HEAD");
  if (!stopped || unfinishedIn(admin) !== "rebase") return [];
  const older = await git.run(["rev-list", stopped, "^HEAD"]);
  const toCome = textOf(admin, "rebase-merge/git-rebase-todo")?.match(/\b[0-9a-f]{7,}\b/g) ?? [];
  return older === "" || toCome.some((commit) => older.includes(commit)) ? [] : [stopped];
}

/** Git's own `--quit` would put an autostash on the stash list, which the person shares. */
function forgetUnfinished(admin: string): void {
  for (const name of entriesOf(admin)) {
    if (UNFINISHED_FILE.test(name)) rmSync(join(admin, name), { recursive: true, force: true });
  }
}

export function write({ git, committer }: OpenWorktree, commit: NewCommit): Promise<string> {
  return git.run(...commitCommand(commit, committer));
}

async function independent(git: Git, commits: string[]): Promise<string[]> {
  return (await git.run(["merge-base", "--independent", ...commits])).split("\n");
}
