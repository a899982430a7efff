// Each worktree has clones of its own of the submodules, in its admin folder.

import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { TroupeError } from "@troupe/core";
import { realPath } from "@troupe/exec/sandbox";
import { type Committer, commitCommand } from "./commits.js";
import { type Git, literal } from "./git.js";
import { adminNamedBy, type Repository } from "./repository.js";

/** Where the main repository keeps commits that were made in a submodule, so they outlive the worktree. */
const KEPT = "refs/troupe/submodules";
/** Where a clone records the commits that it was set to, which may be on no branch of its origin. */
const GIVEN = "refs/troupe/given";
const CLONE_MS = 30 * 60_000;

const isCloned = (folder: string) => existsSync(join(folder, ".git"));

/** A link could lead to a repository of the person's. */
const isLinkFree = ({ cwd }: Git, path: string) =>
  realPath(join(cwd, path)) === resolve(realPath(cwd), path);

export const hasSubmodules = ({ cwd }: Git): boolean => existsSync(join(cwd, ".gitmodules"));

async function submodulesOf(git: Git): Promise<{ name: string; path: string }[]> {
  const file = join(git.cwd, ".gitmodules");
  if (!hasSubmodules(git)) return [];
  const read = ["config", "-z", "--file", file, "--get-regexp", "^submodule\\..*\\.path$"];
  const { text } = await git.in(git.place.root).attempt(read);
  return [...text.matchAll(/submodule\.(.*)\.path\n([^\0]*)\0/g)]
    .map(([, name = "", path = ""]) => ({ name, path }))
    .filter(({ name, path }) => !`${name}/${path}`.split("/").includes(".."))
    .filter(({ path }) => isLinkFree(git, path));
}

/**
 * Puts each submodule at the commit that the index names. It is cloned from the person's checkout, which needs no
 * network and has their unpushed commits. A submodule that the checkout lacks too stays empty if it cannot be fetched.
 */
export async function updateSubmodules(
  git: Git,
  { top, common }: Pick<Repository, "top" | "common">,
): Promise<void> {
  for (const { name, path } of await submodulesOf(git)) {
    const [theirs, ours] = [join(top, path), git.in(join(git.cwd, path))];
    if (!existsSync(ours.cwd)) continue;
    // `--init` would write to the person's settings.
    const update = (flags: string[], config: Record<string, string> = {}) =>
      git.attempt(["submodule", "--quiet", "update", "--checkout", ...flags, "--", literal(path)], {
        config: { [`submodule.${name}.active`]: "true", ...config },
        timeoutMs: CLONE_MS,
      });
    const isLocal = !isCloned(ours.cwd) && isCloned(theirs);
    let result = await update(
      ["--no-fetch"],
      isLocal ? { [`submodule.${name}.url`]: theirs, "protocol.file.allow": "always" } : {},
    );
    if (isLocal && isCloned(ours.cwd)) {
      const origin = await git.in(theirs).attempt(["config", "remote.origin.url"]);
      if (origin.ok) await ours.run(["config", "remote.origin.url", origin.text]);
    }
    if (!result.ok && isCloned(ours.cwd)) {
      const fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
      const config = { "protocol.file.allow": "always" };
      if (isCloned(theirs))
        await ours.attempt([...fetch, theirs, "HEAD", "+refs/*:refs/remotes/checkout/*"], {
          config,
        });
      await ours.attempt([...fetch, common, `${KEPT}/*:${KEPT}/*`], { config });
      result = await update(["--no-fetch"]);
      if (!result.ok) result = await update([]);
    }
    if (!result.ok && (isCloned(theirs) || isCloned(ours.cwd))) {
      const message = `The submodule ${path} cannot be checked out. ${result.complaint}`;
      throw new TroupeError("refused", "submodule_failed", message);
    }
    if (!isCloned(ours.cwd)) continue;
    const commit = await ours.run(["rev-parse", "HEAD"]);
    await ours.run(["update-ref", `${GIVEN}/${commit}`, commit]);
    await updateSubmodules(ours, { top: theirs, common });
  }
}

/** Throws away what is uncommitted in the submodules. */
export async function cleanSubmodules(git: Git): Promise<void> {
  for (const { path } of await submodulesOf(git)) {
    const inner = git.in(join(git.cwd, path));
    if (!isCloned(inner.cwd)) continue;
    await inner.run(["reset", "--quiet", "--hard"]);
    await inner.run(["clean", "-ffdq"]);
    await cleanSubmodules(inner);
  }
}

/** After a move, points the submodules and their clones at each other again. */
export async function relinkSubmodules(git: Git, admin: string): Promise<void> {
  for (const { name, path } of await submodulesOf(git)) {
    const [folder, clone] = [join(git.cwd, path), join(admin, "modules", name)];
    if (!adminNamedBy(folder) || !existsSync(clone)) continue;
    writeFileSync(join(folder, ".git"), `gitdir: ${clone}\n`);
    await git
      .in(git.place.root)
      .run(["config", "--file", join(clone, "config"), "core.worktree", folder]);
    await relinkSubmodules(git.in(folder), clone);
  }
}

/** Commits what is uncommitted in each submodule, and keeps the commits that exist nowhere else. */
export async function saveSubmodules(
  git: Git,
  message: string,
  committer: Committer,
): Promise<void> {
  for (const { path } of await submodulesOf(git)) {
    const inner = git.in(join(git.cwd, path));
    if (!isCloned(inner.cwd)) continue;
    await saveSubmodules(inner, message, committer);
    rmSync(join(adminNamedBy(inner.cwd) ?? join(inner.cwd, ".git"), "index.lock"), { force: true });
    await inner.run(["add", "--all"]);
    const tree = await inner.run(["write-tree"]);
    let [commit = "", before] = (await inner.run(["rev-parse", "HEAD", "HEAD^{tree}"])).split("\n");
    if (tree !== before) {
      commit = await inner.run(...commitCommand({ tree, parents: [commit], message }, committer));
      await inner.run(["update-ref", "--no-deref", "HEAD", commit]);
    }
    if (
      (await inner.run(["rev-list", "-1", commit, "--not", "--remotes", `--glob=${GIVEN}`])) === ""
    )
      continue;
    const fetch = [
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-recurse-submodules",
      "--no-write-fetch-head",
    ];
    await git.in(git.place.root).run([...fetch, inner.cwd, `HEAD:${KEPT}/${commit}`], {
      config: { "protocol.file.allow": "always" },
    });
  }
}

/**
 * Turns each nested repository that is not a submodule into a plain folder, since git would commit none of its files,
 * and would obey its settings. A submodule's settings are in the admin folder, where the sandbox protects them. Returns
 * whether it found such a repository.
 */
export async function dissolveNested(git: Git, admin: string): Promise<boolean> {
  const declared = (await submodulesOf(git)).map(({ path }) => path);
  const entries = await git.list(["ls-files", "-z", "--stage", "--others", "--exclude-standard"]);
  const listed = entries.flatMap(
    (entry) => entry.match(/^160000 \w+ \d\t(.+)|^(.+)\/$/s)?.slice(1) ?? [],
  );
  let hasDissolved = false;
  for (const path of new Set([...declared, ...listed])) {
    const folder = join(git.cwd, path ?? "");
    if (!path || !isCloned(folder) || !isLinkFree(git, path)) continue;
    if (declared.includes(path) && adminNamedBy(folder)?.startsWith(join(admin, "modules") + sep)) {
      await dissolveNested(git.in(folder), admin);
      continue;
    }
    await git.run(["update-index", "--force-remove", "--", path]);
    renameSync(join(folder, ".git"), join(mkdtempSync(join(admin, "nested-")), "git"));
    hasDissolved = true;
  }
  if (hasDissolved) await dissolveNested(git, admin);
  return hasDissolved;
}

/** Refuses a tree that names a submodule's commit which nobody else can fetch. */
export async function refuseUnpublished(git: Git, from: string, to: string): Promise<void> {
  const kept = await git.run(["for-each-ref", "--format=%(objectname)", KEPT]);
  if (kept === "") return;
  const changes = await git.run(["diff-tree", "-r", "-z", "--ignore-submodules=none", from, to]);
  for (const [, commit = "", path] of changes.matchAll(/:\d+ 160000 \w+ (\w+) \w\0([^\0]+)/g)) {
    if (!kept.includes(commit)) continue;
    const ref = `${KEPT}/${commit}`;
    const message = `The work changes files in the submodule ${path}, whose own repository lacks that commit. Push ${ref} from this repository to the submodule's, delete it with \`git update-ref -d ${ref}\`, and try again.`;
    throw new TroupeError("refused", "submodule_unpublished", message);
  }
}
