import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TroupeError } from "@troupe/core";
import { isAncestor, noSuchBase, tipsOf } from "./branches.js";
import { commitCommand, committerOf } from "./commits.js";
import { type Git, inTurn, refOf } from "./git.js";
import { type Checkout, checkoutsOf, repositoryOf, unfinishedIn } from "./repository.js";
import { refuseUnpublished } from "./submodules.js";

/** Long enough to touch a hardware key, and a bound on a passphrase that nobody types. */
const SIGNING_MS = 2 * 60_000;

/** An editor that polls `git status` holds the index for a moment. */
const LOCK_POLLS = 20;
const LOCK_POLL_MS = 50;

export async function prepareLanding(
  git: Git,
  { tree, tip, message }: { tree: string; tip: string; message: string },
): Promise<string> {
  const [committer] = await Promise.all([committerOf(git), refuseUnpublished(git, tip, tree)]);
  const [args, options] = commitCommand({ tree, parents: [tip], message }, committer);
  if (!committer.signs) return git.run(args, options);
  const { ok, text, complaint } = await git.attempt(args, { ...options, timeoutMs: SIGNING_MS });
  if (ok) return text;
  const problem = `commit.gpgsign is set, and the commit could not be signed. Make the key usable without a prompt. ${complaint}`;
  throw new TroupeError("refused", "signing_failed", problem);
}

export async function hasLanded(git: Git, base: string, commit: string): Promise<boolean> {
  return isAncestor(git, commit, refOf(base));
}

export async function advanceBase(
  git: Git,
  base: string,
  tip: string,
  commit: string,
): Promise<"landed" | "moved"> {
  const repository = repositoryOf(git.place);
  /** Undefined while the base is still at `tip`. */
  const outcome = async () => {
    const [now] = await tipsOf(git, base);
    if (!now) throw noSuchBase(base);
    if (now === commit) return "landed";
    if (now === tip) return undefined;
    return (await isAncestor(git, commit, now)) ? "landed" : "moved";
  };
  return inTurn(join(repository.common, refOf(base)), async () => {
    for (let poll = 0; ; poll++) {
      const before = await outcome();
      if (before) return before;
      const [checkout, second] = await checkoutsOf(git, repository, base);
      const admins = checkout ? [join(checkout.admin, "index"), join(checkout.admin, "HEAD")] : [];
      // Git writes the files before it finds that the ref is locked.
      const lock = [...admins, join(repository.common, refOf(base))]
        .map((file) => `${file}.lock`)
        .find(existsSync);
      let problem: string | undefined;
      if (second)
        problem = `It is also checked out in ${second.folder}. Switch one of the two to another branch.`;
      else if (lock) problem = `${lock} exists. If no git process is running, delete that file.`;
      else
        problem = await (checkout
          ? fastForward(git, checkout, base, commit)
          : moveRef(git, base, tip, commit));
      if (!problem) return "landed";
      if (problem.includes(".lock") && poll < LOCK_POLLS) {
        await sleep(LOCK_POLL_MS);
        continue;
      }
      const after = await outcome();
      if (after) return after;
      const message = `${base} cannot be advanced${checkout ? ` in ${checkout.folder}` : ""}. ${problem}`;
      throw new TroupeError("conflict", "checkout_refused", message);
    }
  });
}

/** Returns git's reason if the ref was not moved. */
async function moveRef(git: Git, base: string, tip: string, commit: string) {
  const { ok, complaint } = await git.attempt([
    "update-ref",
    "-m",
    "troupe: land",
    refOf(base),
    commit,
    tip,
  ]);
  return ok ? undefined : complaint;
}

/** Like `moveRef`, for a checkout. One git process changes the files and the ref, and finishes even if ours dies. */
async function fastForward(git: Git, { folder, admin }: Checkout, base: string, commit: string) {
  const unfinished = unfinishedIn(admin);
  if (unfinished) return `A ${unfinished} is in progress there. Finish or abort it.`;
  const careful = [
    "--ff-only",
    "--no-autostash",
    "--no-overwrite-ignore",
    "--no-verify-signatures",
  ];
  const { ok, complaint } = await git.in(folder).attempt(["merge", "--quiet", ...careful, commit], {
    config: { [`branch.${base}.mergeOptions`]: "" },
  });
  return ok ? undefined : complaint;
}
