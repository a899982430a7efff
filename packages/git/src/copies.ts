// The person's ignored files that a worktree needs, such as `.env.test`. They may hold secrets.

import { existsSync, lstatSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Git } from "./git.js";

/** Copies the ignored files that the globs match, but over no file of the branch. Gives their paths. */
export async function copyIgnored(
  git: Git,
  globs: readonly string[],
  top: string,
  folder: string,
): Promise<string[]> {
  const missing = (await findIgnored(git, globs)).filter(
    (path) => !lstatSync(join(folder, path), { throwIfNoEntry: false }),
  );
  for (const path of missing) {
    await cp(join(top, path), join(folder, path), { recursive: true, verbatimSymlinks: true });
  }
  // A link that dangles in its new place is replaced by a copy of its target.
  for (const path of missing) {
    if (existsSync(join(folder, path)) || !existsSync(join(top, path))) continue;
    await rm(join(folder, path));
    await cp(join(top, path), join(folder, path), { recursive: true, dereference: true });
  }
  return missing;
}

export async function findIgnored(git: Git, globs: readonly string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const patterns = globs.flatMap((glob) => [
    `:(glob)${glob}`,
    `:(glob)${glob.replace(/\/$/, "")}/**`,
  ]);
  const ignored = ["--others", "--ignored", "--exclude-standard"];
  const paths = await git.list(["ls-files", "-z", "--full-name", ...ignored, "--", ...patterns]);
  return paths.map((path) => path.replace(/\/$/, ""));
}

/** Takes the copies out of the index, unless the base has come to track them. */
export async function unstageCopies(
  git: Git,
  copied: ReadonlySet<string>,
  baseCommit: string,
): Promise<void> {
  if (copied.size === 0) return;
  const added = await git.list([
    "diff-index",
    "--cached",
    "-z",
    "--name-only",
    "--diff-filter=A",
    baseCommit,
  ]);
  const staged = added.filter((path) => copied.has(path));
  if (staged.length === 0) return;
  await git.run(["update-index", "--force-remove", "-z", "--stdin"], {
    input: `${staged.join("\0")}\0`,
  });
}

/** The newest of `commit` and its first parents whose history, beyond the base, adds no copy. */
export async function lastWithoutCopies(
  git: Git,
  copied: ReadonlySet<string>,
  commit: string,
  tip: string,
): Promise<string> {
  if (copied.size === 0) return commit;
  const commits = await git.run(["rev-list", commit, `^${tip}`]);
  if (commits === "") return commit;
  const adding = ["-r", "-c", "-z", "--root", "--no-commit-id", "--name-only", "--diff-filter=A"];
  const added = await git.list(["diff-tree", "--stdin", ...adding], { input: `${commits}\n` });
  if (!added.some((path) => copied.has(path))) return commit;
  const parent = await git.attempt(["rev-parse", "-q", "--verify", `${commit}^`]);
  return parent.ok ? lastWithoutCopies(git, copied, parent.text, tip) : tip;
}
