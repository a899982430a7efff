// Reads the files that gitrepository-layout(5) describes, where asking git would cost a process.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { TroupeError } from "@troupe/core";
import { realPath } from "@troupe/exec/sandbox";
import { type Git, type Place, refOf } from "./git.js";

export interface Repository {
  /** The top of the checkout that holds the workspace. */
  top: string;
  /** The workspace's folder, from `top`. */
  subfolder: string;
  /** That checkout's admin folder. */
  admin: string;
  /** The admin folder that all worktrees share. */
  common: string;
}

export interface Checkout {
  folder: string;
  admin: string;
}

/** A small file's trimmed text, or undefined if it cannot be read. */
export function textOf(...path: string[]): string | undefined {
  try {
    return readFileSync(join(...path), "utf8").trim();
  } catch {
    return undefined;
  }
}

export const entriesOf = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder) : [];

/** The admin folder that this folder's `.git` file names. */
export function adminNamedBy(folder: string): string | undefined {
  const named = textOf(folder, ".git")?.match(/^gitdir: (.+)$/s)?.[1];
  return named && realPath(resolve(folder, named));
}

/** The folder that a linked worktree's admin folder names. */
export function folderNamedBy(admin: string): string | undefined {
  const named = textOf(admin, "gitdir");
  return named ? realPath(dirname(resolve(admin, named))) : undefined;
}

/** A linked worktree's folder, if the two name each other. After a move or a copy they do not. */
export function liveFolderOf(admin: string): string | undefined {
  const folder = folderNamedBy(admin);
  return folder && adminNamedBy(folder) === admin ? folder : undefined;
}

export function linkedAdmins({ common }: Repository): string[] {
  return entriesOf(join(common, "worktrees")).map((name) => join(common, "worktrees", name));
}

export function findRepository({ root }: Place): Repository | undefined {
  const start = realPath(resolve(root));
  for (let top = start; ; top = dirname(top)) {
    const admin = adminNamedBy(top) ?? realPath(join(top, ".git"));
    if (existsSync(join(admin, "HEAD"))) {
      const common = realPath(resolve(admin, textOf(admin, "commondir") ?? "."));
      return { top, subfolder: relative(top, start), admin, common };
    }
    if (top === dirname(top) || adminNamedBy(top)) return undefined;
  }
}

export function repositoryOf(place: Place): Repository {
  const repository = findRepository(place);
  if (repository) return repository;
  const message = `${place.root} is not in a git repository. Run \`git init\` and commit the project.`;
  throw new TroupeError("refused", "no_repository", message);
}

/** The full name of the branch that is checked out, or undefined on a detached head. */
export async function headOf(git: Git, admin: string): Promise<string | undefined> {
  const named = textOf(admin, "HEAD")?.match(/^ref: (.+)$/)?.[1];
  // A repository that keeps its refs in a reftable has only this stand-in in the file.
  if (named !== refOf(".invalid")) return named;
  return (
    (await git.attempt([`--git-dir=${admin}`, "symbolic-ref", "-q", "HEAD"])).text || undefined
  );
}

const UNFINISHED = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: "cherry-pick",
  BISECT_START: "bisect",
};

/** What git is in the middle of in a checkout, such as "rebase". */
export function unfinishedIn(admin: string): string | undefined {
  return Object.entries(UNFINISHED).find(([file]) => existsSync(join(admin, file)))?.[1];
}

/** The checkouts that are on this branch, or will return to it after a rebase or a bisect. */
export async function checkoutsOf(
  git: Git,
  repository: Repository,
  branch: string,
): Promise<Checkout[]> {
  const found: Checkout[] = [];
  for (const admin of [repository.common, ...linkedAdmins(repository)]) {
    const names = [
      await headOf(git, admin),
      textOf(admin, "rebase-merge/head-name"),
      textOf(admin, "rebase-apply/head-name"),
      refOf(textOf(admin, "BISECT_START") ?? ""),
    ];
    if (!names.includes(refOf(branch))) continue;
    const folder = await folderOf(git, repository, admin);
    if (folder) found.push({ folder, admin });
  }
  return found;
}

async function folderOf(git: Git, repository: Repository, admin: string) {
  if (admin === repository.admin) return repository.top;
  if (admin !== repository.common) return liveFolderOf(admin);
  const ask = async (...args: string[]) => (await git.in(admin).attempt(["config", ...args])).text;
  if ((await ask("--type=bool", "core.bare")) === "true") return undefined;
  return resolve(admin, (await ask("core.worktree")) || "..");
}
