// What of a repository a sandboxed command may write: enough to commit in its own tree.

import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isWritable } from "@troupe/exec";
import { hasMounts, type Rule } from "@troupe/exec/sandbox";
import { Git, type Place, refOf } from "./git.js";
import { entriesOf, findRepository, type Repository, textOf } from "./repository.js";
import { filesGitObeys } from "./settings.js";

const rules = (effect: Rule["effect"], folder: string, ...names: string[]): Rule[] =>
  names.map((name) => ({ path: join(folder, name), effect }));

/** What tells git which settings to read, and which programs to run. */
const SETTINGS = ["config", "config.worktree", "commondir", "gitdir", "hooks", "modules"];

export interface GitAccess {
  rules: Rule[];
  /** Called before and after each line. */
  settle?: (() => Promise<void>) | undefined;
}

interface Request {
  /** The person's checkout. */
  place: Place;
  /** The operation's, if it works in a worktree. */
  worktree: { path: string; branch: string } | undefined;
  mayCommit: boolean;
  /** An empty folder that no sandbox sees. */
  spare: string;
}

export async function gitAccess({
  place,
  worktree,
  mayCommit,
  spare,
}: Request): Promise<GitAccess> {
  const main = findRepository(place);
  if (!main) return { rules: [] };
  const own = worktree ? findRepository({ ...place, root: worktree.path }) : main;
  const { common } = main;
  const always = [
    ...rules("reveal", "/", main.top, common),
    // The state of every workspace in this repository.
    ...[common, ...entriesOf(join(common, "worktrees")).map((it) => join(common, "worktrees", it))]
      .flatMap((admin) => rules("hide", admin, "troupe"))
      .filter(({ path }) => existsSync(path)),
    ...rules("protect", common, ...SETTINGS, "worktrees", "objects/info", "refs/heads/troupe"),
  ];
  if (!own || !mayCommit) return { rules: always };
  // A read-only repository is protected whole, or its owner could make it writable and add the hooks that it lacks.
  if (!isWritable(common)) return { rules: [...always, ...rules("protect", "/", common)] };

  // A missing folder cannot be protected, and a command could create it.
  for (const name of ["hooks", "modules", "worktrees", "refs/heads/troupe"])
    mkdirSync(join(common, name), { recursive: true });
  const inOwn = [
    ...rules("write", "/", own.admin, join(common, "objects")),
    ...rules("protect", own.admin, ...SETTINGS),
    ...(own.admin === common ? [] : rules("protect", own.top, ".git")),
    ...(existsSync(join(common, "lfs")) ? rules("write", common, "lfs") : []),
  ];
  if (!worktree) {
    const obeyed = await filesGitObeys(place).catch(() => []);
    return {
      rules: [
        ...inOwn,
        ...rules("write", common, "refs", "logs"),
        ...rules("protect", "/", ...obeyed),
        ...rules("protect", common, "packed-refs", "objects/pack").filter(isThere),
        ...always,
      ],
    };
  }
  mkdirSync(join(own.admin, "modules"), { recursive: true });
  const branch = ownBranch(new Git(place), own, worktree.branch, spare);
  return {
    rules: [
      ...always,
      ...inOwn,
      ...rules("protect", common, "objects/pack"),
      ...rules("protect", own.admin, "troupe.json", "troupe-checkpoint").filter(isThere),
      ...branch.rules,
    ],
    settle: branch.settle,
  };
}

const isThere = ({ path }: Rule) => existsSync(path);

/**
 * Git moves a branch by renaming a file in the folder that holds all operations' branches, and a mount makes a folder
 * writable whole or not at all. So the sandbox gets a copy of the folder, and only its own branch is copied back.
 */
function ownBranch(git: Git, { common }: Repository, branch: string, spare: string): GitAccess {
  const [ref, log] = [join(common, refOf(branch)), join(common, "logs", refOf(branch))];
  if (!hasMounts) return { rules: rules("write", "/", ref, `${ref}.lock`, log) };

  const [refs, logs] = [join(spare, "refs"), join(spare, "logs")];
  for (const folder of [refs, logs, dirname(log)]) mkdirSync(folder, { recursive: true });
  // The other branches are copied too, or `git prune` would take their commits for garbage.
  for (const name of entriesOf(dirname(ref)).filter((it) => !it.endsWith(".lock"))) {
    const commit = textOf(dirname(ref), name);
    if (commit) writeFileSync(join(refs, name), `${commit}\n`);
  }
  const copy = join(refs, basename(ref));
  let given = commitIn(copy);

  async function settle(): Promise<void> {
    const moved = commitIn(copy);
    if (moved && moved !== given)
      await git.attempt(["update-ref", "-m", "troupe: commit", refOf(branch), moved]);
    given = commitIn(ref);
    if (given === moved) return;
    rmSync(copy, { force: true, recursive: true });
    if (given) writeFileSync(copy, `${given}\n`, { flag: "wx" });
  }
  return {
    rules: [
      { path: dirname(ref), effect: "write", from: refs },
      { path: dirname(log), effect: "write", from: logs },
    ],
    settle,
  };
}

/** A command may have left a link or a pipe in the file's place. */
function commitIn(file: string): string | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > 100) return undefined;
  return textOf(file)?.match(/^[0-9a-f]{40,64}$/)?.[0];
}
