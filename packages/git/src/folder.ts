// A worktree's folder and its admin files: how they are made, mended and removed. Each step can be cut
// short and repeated, and a folder is deleted only if it was never finished or has been given up.

import { existsSync, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { TroupeError } from "@troupe/core";
import { realPath } from "@troupe/exec/sandbox";
import { noSuchBase, refuseCheckedOut, tipsOf } from "./branches.js";
import { copyIgnored, findIgnored } from "./copies.js";
import { type Git, inTurn, refOf } from "./git.js";
import {
  adminNamedBy,
  entriesOf,
  findRepository,
  folderNamedBy,
  linkedAdmins,
  liveFolderOf,
  type Repository,
  repositoryOf,
  textOf,
} from "./repository.js";
import { checkOut, moveIn, offerFiles, takeFiles, type WrittenFiles } from "./reuse.js";
import { relinkSubmodules, updateSubmodules } from "./submodules.js";

export interface WorktreeSpec {
  path: string;
  branch: string;
  base: string;
  /** Globs of ignored files to copy in, from the workspace's root. */
  copy: readonly string[];
}

/** In the admin folder. It is written last, so it shows that the worktree is finished. */
const RECORD = "troupe.json";

function recordOf(admin: string): { branch: string; copied: string[] } | undefined {
  try {
    return JSON.parse(textOf(admin, RECORD) ?? "");
  } catch {
    return undefined;
  }
}

export const copiedInto = (admin: string): Set<string> => new Set(recordOf(admin)?.copied);

export class Folder {
  readonly path: string;
  /** Runs in the person's checkout. */
  readonly #git: Git;
  readonly #spec: WorktreeSpec;
  /** A temporary path for a folder that is being made or deleted. Nothing there is of value. */
  readonly #spare: string;
  /** Set if this process checked out the files. */
  #written: WrittenFiles | undefined;

  constructor(git: Git, spec: WorktreeSpec) {
    this.#git = git;
    this.#spec = spec;
    this.path = realPath(resolve(spec.path));
    this.#spare = `${this.path}.spare`;
  }

  /** The admin folder, if the worktree is finished and belongs to this repository. */
  intactAdmin(): string | undefined {
    const admin = adminNamedBy(this.path);
    const repository = findRepository(this.#git.place);
    if (!admin || !repository || dirname(admin) !== join(repository.common, "worktrees"))
      return undefined;
    return folderNamedBy(admin) === this.path && this.#isFinished(admin) ? admin : undefined;
  }

  /** Makes or mends the worktree as needed, and gives its admin folder. */
  async ensure(): Promise<string> {
    const intact = this.intactAdmin();
    if (intact) return intact;
    const repository = repositoryOf(this.#git.place);
    if (this.#belongsToAnother(repository)) {
      const message = `${this.path} belongs to another repository. Move it away; the work is on ${this.#spec.branch}.`;
      throw new TroupeError("conflict", "worktree_taken", message);
    }
    const admins = this.#ownAdmins(repository);
    const isHalfMade = admins.some(
      (admin) => folderNamedBy(admin) === this.path && !recordOf(admin),
    );
    if (isHalfMade || entriesOf(this.path).length === 0) return this.#make(repository);
    const admin =
      admins.find((each) => this.#isFinished(each)) ?? (await this.#makeAdmin(repository));
    return this.#relink(admin);
  }

  addCopies(admin: string, paths: readonly string[]): void {
    if (paths.length > 0) this.#finish(admin, [...new Set([...copiedInto(admin), ...paths])]);
  }

  /** With `passOn`, a worktree that is made in the next moment starts from these files. */
  async remove({ passOn = false } = {}): Promise<void> {
    const repository = repositoryOf(this.#git.place);
    const written =
      passOn && this.intactAdmin() && lstatSync(this.path).isDirectory() && this.#written;
    const offer = written ? () => offerFiles(repository.common, this.#spare, written) : undefined;
    if (!this.#belongsToAnother(repository)) await this.#delete(offer);
    await inTurn(repository.common, async () => this.#deleteAdmins(repository));
  }

  async #make(repository: Repository, mayReuse = true): Promise<string> {
    await this.#delete();
    const earlier = mayReuse && takeFiles(repository.common, this.#spare);
    const admin = await this.#register(repository, this.path);
    const git = this.#git.in(this.path);
    try {
      if (earlier) await moveIn(git, admin, this.#spare, earlier);
      this.#written = await checkOut(git, admin);
    } catch (error) {
      // The last worktree may have left anything behind, such as a folder that cannot be moved.
      if (earlier) return this.#make(repository, false);
      throw error;
    }
    await this.#deleteSpare();
    await updateSubmodules(git, repository);
    this.#finish(admin, await copyIgnored(this.#git, this.#spec.copy, repository.top, this.path));
    return admin;
  }

  /** For a folder that has its files, but whose admin files were pruned. */
  async #makeAdmin(repository: Repository): Promise<string> {
    await this.#deleteSpare();
    const admin = await this.#register(repository, this.#spare);
    await this.#git.in(this.#spare).run(["read-tree", "HEAD"]);
    this.#finish(admin, await findIgnored(this.#git, this.#spec.copy));
    return admin;
  }

  /** `git worktree repair` would also take over the folders that a copied repository still lists. */
  async #relink(admin: string): Promise<string> {
    if (!adminNamedBy(this.path)) {
      // Whatever deleted `.git` may have deleted more. This writes only the files that are missing.
      const where = [`--git-dir=${admin}`, `--work-tree=${this.path}`];
      await this.#git.in(this.path).attempt([...where, "checkout-index", "--all", "--quiet"]);
    }
    writeFileSync(join(admin, "gitdir"), `${join(this.path, ".git")}\n`);
    await relinkSubmodules(this.#git.in(this.path), admin);
    writeFileSync(join(this.path, ".git"), `gitdir: ${admin}\n`);
    await this.#deleteSpare();
    return admin;
  }

  /** Skips the slow checkout, as this runs one at a time: git cannot list worktrees while another is half added. */
  async #register(repository: Repository, path: string): Promise<string> {
    const { branch, base } = this.#spec;
    const [commit, tip] = await tipsOf(this.#git, branch, base);
    if (!commit && !tip) throw noSuchBase(base);
    return inTurn(repository.common, async () => {
      this.#deleteAdmins(repository);
      if (commit) await refuseCheckedOut(this.#git, branch);
      rmSync(join(repository.common, `${refOf(branch)}.lock`), { force: true, recursive: true });
      // `--force`, since a copied repository still lists the original's worktrees, and git would count those.
      const what = commit
        ? ["--force", path, branch]
        : ["--no-track", "-b", branch, path, `${tip}`];
      mkdirSync(dirname(path), { recursive: true });
      await this.#git.run(["worktree", "add", "--quiet", "--no-checkout", ...what]);
      return adminNamedBy(path) as string;
    });
  }

  #finish(admin: string, copied: string[]): void {
    const file = join(admin, RECORD);
    writeFileSync(`${file}.new`, JSON.stringify({ branch: this.#spec.branch, copied }));
    renameSync(`${file}.new`, file);
  }

  #isFinished(admin: string): boolean {
    return recordOf(admin)?.branch === this.#spec.branch;
  }

  #belongsToAnother({ common }: Repository): boolean {
    if (existsSync(join(this.path, ".git", "HEAD"))) return true;
    const admin = adminNamedBy(this.path);
    return (
      !!admin && dirname(admin) !== join(common, "worktrees") && folderNamedBy(admin) === this.path
    );
  }

  /** This worktree's admin folders, with those that a kill, a move or a copy has left without a folder. */
  #ownAdmins(repository: Repository): string[] {
    return linkedAdmins(repository).filter((admin) => {
      const folder = folderNamedBy(admin);
      if (folder === undefined) return basename(admin) === basename(this.path);
      if (folder === this.path || folder === this.#spare) return true;
      return this.#isFinished(admin) && !liveFolderOf(admin);
    });
  }

  #deleteAdmins(repository: Repository): void {
    for (const admin of this.#ownAdmins(repository))
      rmSync(admin, { recursive: true, force: true });
  }

  /** Renames it first, so that a half-deleted folder is never taken for work. */
  async #delete(beforehand?: () => Promise<void>): Promise<void> {
    await this.#deleteSpare();
    if (!existsSync(this.path)) return;
    renameSync(this.path, this.#spare);
    await beforehand?.();
    await this.#deleteSpare();
  }

  /** `rm` is several times quicker than Node at this. Some tools leave folders that may not be written. */
  async #deleteSpare(): Promise<void> {
    if (!existsSync(this.#spare)) return;
    const remove = () => this.#git.program(["rm", "-rf", this.#spare]);
    if ((await remove()).ok) return;
    await this.#git.program(["chmod", "-R", "u+rwX", this.#spare]);
    const { ok, complaint } = await remove();
    if (!ok)
      throw new TroupeError(
        "refused",
        "worktree_failed",
        `${this.#spare} cannot be removed. ${complaint}`,
      );
  }
}
