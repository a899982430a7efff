import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "@troupe/core";
import { deleteAt, tipsOf } from "./branches.js";
import {
  type FileChange,
  filesBetween,
  isDropped,
  positionOf,
  type Snapshot,
  withMarkers,
} from "./changes.js";
import { type Committer, committerOf } from "./commits.js";
import { copiedInto, Folder, type WorktreeSpec } from "./folder.js";
import { Git, inTurn, type Place, refOf } from "./git.js";
import { advanceBase, hasLanded, prepareLanding } from "./landing.js";
import { openPullRequest } from "./pull-request.js";
import { repositoryOf, textOf, unfinishedIn } from "./repository.js";
import {
  clearLeftovers,
  isOnBranch,
  merge,
  type OpenWorktree,
  restore,
  type Saved,
  save,
  write,
} from "./saving.js";
import { scriptsOfCheckout } from "./settings.js";
import { hasSubmodules } from "./submodules.js";

/** In the admin folder: the last merge of the base that met conflicts, and their paths. */
const CONFLICTS = "troupe-conflicts";

/** In the admin folder: the commit that `rollBack` returns to, and on the next line its key. */
const CHECKPOINT = "troupe-checkpoint";

/** One operation's worktree and branch. A call that needs the folder makes it again if it is gone. */
export class Worktree {
  /** Runs in the person's checkout. */
  readonly #git: Git;
  readonly #spec: WorktreeSpec;
  readonly #folder: Folder;
  #committer: Committer | undefined;
  #lastSaved: Snapshot | undefined;
  #lastChange: { between: string; files: FileChange[] } | undefined;

  constructor(place: Place, spec: WorktreeSpec) {
    this.#git = new Git(place, place.root, scriptsOfCheckout(place));
    this.#spec = spec;
    this.#folder = new Folder(this.#git, spec);
  }

  /** Whether `path` is a finished, working worktree of this repository. Starts no process. */
  isIntact(): boolean {
    return this.#folder.intactAdmin() !== undefined;
  }

  /** Makes the branch and the worktree, or mends them. `folder` is the workspace's place in it. */
  open(): Promise<{ folder: string; snapshot: Snapshot }> {
    return inTurn(this.#folder.path, async () => {
      await this.#folder.ensure();
      const folder = join(this.#spec.path, repositoryOf(this.#git.place).subfolder);
      mkdirSync(folder, { recursive: true });
      return {
        folder,
        snapshot: await this.#snapshot({ ...(await this.#position()), conflicts: [] }),
      };
    });
  }

  /** Commits all that is uncommitted onto the branch, and leaves HEAD there. Runs no hooks, signs nothing. */
  save(message: string): Promise<Snapshot> {
    return this.#inFolder(async (worktree) => {
      // Checking for changes costs less than staging the files, and most steps change none.
      const last = this.#lastSaved;
      const isSame = last && (await this.#cleanCommit(worktree.admin)) === last.commit;
      this.#lastSaved = isSame ? last : await this.#snapshot(await save(worktree, message));
      rmSync(join(worktree.admin, CONFLICTS), { force: true });
      return this.#lastSaved;
    });
  }

  /**
   * Merges the base's `tip` into the saved branch. Conflicts are committed with their markers. Until the next `save`, a
   * repeat names them again. `takenIn` is the newest commit of the base that the branch holds: whatever the base has
   * since dropped from that history is removed from the branch too.
   */
  bringInBase(takenIn?: string | null): Promise<Snapshot & { tip: string }> {
    return this.#inFolder(async (worktree) => {
      const { admin, base, branch } = worktree;
      const message = `Merge ${base} into ${branch}`;
      const saveConflicts = async () => {
        const { commit, conflicts } = await save(worktree, message);
        writeFileSync(join(admin, CONFLICTS), `${[commit, ...conflicts].join("\0")}\0`);
      };
      if (!(await isOnBranch(worktree))) await saveConflicts();
      let position = await this.#position();
      const conflictsAt = (commit: string) => {
        const [at, ...paths] = textOf(admin, CONFLICTS)?.split("\0").filter(Boolean) ?? [];
        return at === commit ? paths : [];
      };
      const { tip, baseCommit, commit } = position;
      const isRewritten = !!takenIn && (await isDropped(worktree.git, takenIn, position));
      if ((baseCommit !== tip || isRewritten) && conflictsAt(commit).length === 0) {
        // With the dropped commit as a parent, git sees its loss as a change to be merged.
        const theirs = isRewritten
          ? await write(worktree, { tree: `${tip}^{tree}`, parents: [tip, takenIn], message })
          : tip;
        if (!(await merge(worktree, theirs, message))) await saveConflicts();
        position = await this.#position();
      }
      const snapshot = await this.#snapshot({
        ...position,
        conflicts: conflictsAt(position.commit),
      });
      // A repeat merges nothing, even if the base has moved on.
      return { ...snapshot, tip: position.commit === commit ? baseCommit : tip };
    });
  }

  /** Of these paths, those that hold conflict markers in this commit, by default the branch's last. */
  async withMarkers(
    paths: readonly string[],
    commit = refOf(this.#spec.branch),
  ): Promise<string[]> {
    const git = this.#git.in(repositoryOf(this.#git.place).top);
    return withMarkers(git, commit, paths);
  }

  /** Puts the files, HEAD and the branch back as they are in this commit. Ignored files and copies stay. */
  restore(commit: string): Promise<void> {
    return this.#inFolder(async (worktree) => {
      if ((await this.#cleanCommit(worktree.admin)) !== commit) await restore(worktree, commit);
    });
  }

  /** Keeps what a set-up has written out of the change: its new files count as copies, and its edits are undone. */
  async setAside(commit: string): Promise<void> {
    await this.#inFolder(async ({ git, admin }) => {
      const written = await git.list(["ls-files", "-z", "--others", "--exclude-standard"]);
      this.#folder.addCopies(
        admin,
        written.map((path) => path.replace(/\/$/, "")),
      );
    });
    await this.restore(commit);
  }

  /** Moves the branch from one commit to another of the same tree, so no file has to be looked at. */
  async moveBranch(from: string, to: string): Promise<void> {
    await this.#git.run(["update-ref", "-m", "troupe: land", refOf(this.#spec.branch), to, from]);
  }

  /**
   * Notes where the branch stands before work that may be cut short. A caller that has just saved gives
   * that `commit`. Otherwise nothing is noted while a file is uncommitted, since going back would lose it.
   */
  async checkpoint(key: string, commit?: string): Promise<void> {
    const admin = this.#folder.intactAdmin();
    const at = admin && (commit ?? (await this.#inFolder(() => this.#cleanCommit(admin))));
    if (!at) return this.forgetCheckpoint();
    const file = join(admin, CHECKPOINT);
    writeFileSync(`${file}.new`, `${at}\n${key}`);
    renameSync(`${file}.new`, file);
  }

  /** Restores the checkpoint if it was made under one of these keys, and says whether it did. */
  async rollBack(keys: readonly string[]): Promise<boolean> {
    const admin = this.#folder.intactAdmin();
    const [commit, key = ""] = (admin && textOf(admin, CHECKPOINT))?.split("\n") ?? [];
    if (!commit || !keys.includes(key)) return false;
    await this.restore(commit);
    this.forgetCheckpoint();
    return true;
  }

  forgetCheckpoint(): void {
    const admin = this.#folder.intactAdmin();
    if (admin) rmSync(join(admin, CHECKPOINT), { force: true });
  }

  /** One commit with exactly this tree on `tip`, signed if `commit.gpgsign` says so. Moves no ref. */
  prepareLanding(what: { tree: string; tip: string; message: string }): Promise<string> {
    return prepareLanding(this.#git, what);
  }

  /** Whether the commit is in the base's history. */
  hasLanded(commit: string): Promise<boolean> {
    return hasLanded(this.#git, this.#spec.base, commit);
  }

  /**
   * Advances the base from `tip` to `commit` unless it has moved, and fast-forwards the checkout that has
   * it. Throws `checkout_refused`, with nothing changed, if the person's work is in the way.
   */
  advanceBase(tip: string, commit: string): Promise<"landed" | "moved"> {
    return advanceBase(this.#git, this.#spec.base, tip, commit);
  }

  /** Pushes the branch and gives the address of its one pull request. */
  openPullRequest(what: { title: string; body: string; takenIn?: string | null }): Promise<string> {
    return this.#inFolder(({ git, branch, base }) =>
      openPullRequest(git, { ...what, branch, base }),
    );
  }

  /**
   * Removes the worktree, and the branch too if it holds nothing that the base lacks. Give `passOn` if
   * another is about to be made, which then need not write most files again.
   */
  remove(options?: { passOn: boolean }): Promise<{ keptBranch: boolean }> {
    return inTurn(this.#folder.path, async () => {
      await this.#folder.remove(options);
      try {
        const { commit, tree, baseCommit } = await this.#position();
        const isEmpty =
          commit === baseCommit ||
          tree === (await this.#git.run(["rev-parse", `${baseCommit}^{tree}`]));
        if (isEmpty) await deleteAt(this.#git, this.#spec.branch, commit);
        return { keptBranch: !isEmpty };
      } catch (error) {
        if (errorCode(error) === "git_failed") throw error;
        // The branch is gone already, is checked out by the person, or has no base to be compared with.
        return { keptBranch: (await tipsOf(this.#git, this.#spec.branch))[0] !== undefined };
      }
    });
  }

  #inFolder<T>(job: (worktree: OpenWorktree) => Promise<T>): Promise<T> {
    return inTurn(this.#folder.path, async () => {
      const admin = await this.#folder.ensure();
      const git = this.#git.in(this.#folder.path);
      this.#committer ??= { ...(await committerOf(git)), signs: false };
      const { branch, base } = this.#spec;
      const repository = repositoryOf(git.place);
      const worktree = {
        git,
        repository,
        admin,
        branch,
        base,
        copied: copiedInto(admin),
        committer: this.#committer,
      };
      await clearLeftovers(worktree);
      return job(worktree);
    });
  }

  /** The branch's commit, if the worktree holds exactly that. */
  async #cleanCommit(admin: string): Promise<string | undefined> {
    if (unfinishedIn(admin)) return undefined;
    const git = this.#git.in(this.#folder.path);
    // Looking into any other repository among the files would obey its settings.
    const nested = `--ignore-submodules=${hasSubmodules(git) ? "none" : "dirty"}`;
    const all = ["--untracked-files=all", nested, "--no-renames"];
    const entries = await git.list(["status", "-z", "--porcelain=v2", "--branch", ...all], {
      refresh: true,
    });
    const header = (name: string) =>
      entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(" ")[2];
    const copied = copiedInto(admin);
    const isClean = entries.every(
      (entry) => entry.startsWith("# ") || copied.has(entry.slice("? ".length)),
    );
    return isClean && header("head") === this.#spec.branch ? header("oid") : undefined;
  }

  #position() {
    return positionOf(this.#git, this.#spec.branch, this.#spec.base);
  }

  async #snapshot({ commit, tree, baseCommit, conflicts }: Saved): Promise<Snapshot> {
    const between = `${baseCommit} ${tree}`;
    if (this.#lastChange?.between !== between) {
      this.#lastChange = { between, files: await filesBetween(this.#git, baseCommit, commit) };
    }
    return { commit, tree, baseCommit, files: [...this.#lastChange.files], conflicts };
  }
}
