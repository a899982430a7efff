// Stands in for `@troupe/git`, on a repository in memory.

import { TroupeError } from "@troupe/core";
import { meddleWithLanding } from "../actors/maintainer.js";
import {
  BASE,
  type Commit,
  type Folder,
  folders,
  idOf,
  markedIn,
  merged,
  operationOf,
  pathsBetween,
  type Repository,
} from "../scenario/repository.js";
import { checkouts } from "../world/checkouts.js";
import type { Process } from "../world/process.js";
import type { SimulatedWorkspace } from "../world/workspace.js";

type Place = { root: string };

const workspaceAt = ({ root }: Place) => checkouts.get(root) as SimulatedWorkspace;

/** The real branch name quotes the request, whose note would then seem to be delivered twice. */
export const branchName = (_request: string, id: string) => `troupe/${id}`;
export const findBase = async () => ({ base: BASE, hasUncommitted: false });
export const diffOf = async () => ({ text: "A diff.", isCut: false });
export const waitForLeftovers = async () => {};

export async function deleteBranch(place: Place, branch: string): Promise<string | undefined> {
  const { branches } = workspaceAt(place).repository;
  const commit = branches.get(branch);
  branches.delete(branch);
  return commit?.id;
}

/** Each call is atomic and takes time, and the host may die on either side of it. */
export class Worktree {
  readonly #workspace: SimulatedWorkspace;
  readonly #repository: Repository;
  readonly #host: Process;

  constructor(
    place: Place,
    readonly spec: { path: string; branch: string },
  ) {
    this.#workspace = workspaceAt(place);
    this.#repository = this.#workspace.repository;
    // Only a host makes a `Worktree`, just after a database read, which throws in a dead host. So the caller is the
    // current host.
    this.#host = this.#workspace.hostProcess as Process;
  }

  isIntact(): boolean {
    return folders.has(this.spec.path);
  }

  open() {
    return this.#git("open", () => {
      this.#mayFail("git_failed");
      this.#folder();
      return { folder: this.spec.path, snapshot: this.#snapshot() };
    });
  }

  save(message: string) {
    return this.#git("save", () => {
      this.#mayFail("git_failed");
      const folder = this.#folder();
      folder.conflicts = [];
      if (idOf(folder.files) !== idOf(this.#head.tree))
        this.#moveTo(this.#repository.commit(folder.files, [this.#head], message));
      const conflicts = markedIn(folder.files).filter((path) => folder.unmerged?.includes(path));
      return { ...this.#snapshot(), conflicts };
    });
  }

  bringInBase() {
    return this.#git("merge", () => {
      const folder = this.#folder();
      const [head, { tip }] = [this.#head, this.#repository];
      const origin = this.#repository.mergeBase(head);
      if (origin !== tip && folder.conflicts.length === 0) {
        const { tree, conflicts } = merged(origin.tree, head.tree, tip.tree);
        this.#moveTo(origin === head ? tip : this.#repository.commit(tree, [head, tip], "Merge"));
        folder.conflicts = conflicts;
        if (conflicts.length > 0) {
          folder.unmerged = conflicts;
          this.#reach("merge conflict");
        }
      }
      const snapshot = this.#snapshot();
      return { ...snapshot, conflicts: folder.conflicts, tip: snapshot.baseCommit };
    });
  }

  async withMarkers(paths: readonly string[], commit = this.#head.id) {
    return markedIn(this.#commit(commit).tree).filter((path) => paths.includes(path));
  }

  restore(commit: string) {
    return this.#git(`restore ${commit}`, () => this.#moveTo(this.#commit(commit)));
  }

  moveBranch(_from: string, to: string) {
    return this.#git(`move the branch to ${to}`, () => this.#moveTo(this.#commit(to)));
  }

  async setAside() {}

  async checkpoint(key: string, commit?: string) {
    const folder = folders.get(this.spec.path);
    if (!folder) return;
    const isClean = commit !== undefined || idOf(folder.files) === idOf(this.#head.tree);
    folder.checkpoint = isClean ? { key, commit: commit ?? this.#head.id } : undefined;
  }

  async rollBack(keys: readonly string[]) {
    const checkpoint = folders.get(this.spec.path)?.checkpoint;
    if (!checkpoint || !keys.includes(checkpoint.key)) return false;
    await this.restore(checkpoint.commit);
    this.forgetCheckpoint();
    return true;
  }

  forgetCheckpoint(): void {
    delete folders.get(this.spec.path)?.checkpoint;
  }

  prepareLanding({ tree, tip, message }: { tree: string; tip: string; message: string }) {
    const write = () => this.#repository.commit(JSON.parse(tree), [this.#commit(tip)], message).id;
    meddleWithLanding(this.#workspace, operationOf(message));
    return this.#git("prepare", write);
  }

  async hasLanded(commit: string) {
    return this.#repository.base.includes(this.#commit(commit));
  }

  advanceBase(tip: string, commit: string) {
    return this.#git(`advance the base to ${commit}`, () => {
      if (this.#repository.tip.id !== tip) {
        this.#reach("base moved under a landing");
        return "moved" as const;
      }
      this.#mayFail("checkout_refused");
      this.#repository.base.push(this.#commit(commit));
      this.#workspace.observer.tell("landed", this.#commit(commit));
      this.#host.pass("after-landing");
      return "landed" as const;
    });
  }

  remove() {
    return this.#git("remove", () => {
      const { branches } = this.#repository;
      folders.delete(this.spec.path);
      const keptBranch = branches.has(this.spec.branch) && this.#snapshot().files.length > 0;
      if (!keptBranch) branches.delete(this.spec.branch);
      return { keptBranch };
    });
  }

  async #git<T>(what: string, work: () => T): Promise<T> {
    const { world, name } = this.#workspace;
    const wait = () => this.#host.pause(world.chance.below(world.chance.pick([50, 50, 2000])));
    await wait();
    this.#host.pass("before-git");
    world.trace(name, `git, for ${this.spec.branch}: ${what}`);
    const result = work();
    await wait();
    this.#host.pass("after-git");
    return result;
  }

  #mayFail(code: string): void {
    const { faultsLeft, chance } = this.#workspace.world;
    if (faultsLeft > 0 && chance.oneIn(40)) throw new TroupeError("conflict", code, "Git refuses.");
  }

  #reach(kind: string): void {
    this.#workspace.world.findings.cases.add(kind);
  }

  #commit(id: string): Commit {
    return this.#repository.commits.get(id) as Commit;
  }

  get #head(): Commit {
    return this.#repository.branches.get(this.spec.branch) as Commit;
  }

  /** Makes the branch and the folder if they are missing. */
  #folder(): Folder {
    const { path, branch } = this.spec;
    const { branches, tip } = this.#repository;
    if (!branches.has(branch)) branches.set(branch, tip);
    if (!folders.has(path)) folders.set(path, { branch, files: this.#head.tree, conflicts: [] });
    return folders.get(path) as Folder;
  }

  #moveTo(commit: Commit): void {
    const folder = this.#folder();
    if (commit !== this.#head) folder.conflicts = [];
    folder.files = commit.tree;
    this.#repository.branches.set(this.spec.branch, commit);
  }

  #snapshot() {
    const { id, tree } = this.#head;
    const origin = this.#repository.mergeBase(this.#head);
    const files = pathsBetween(origin.tree, tree).map((path) => ({ path, added: 1, removed: 0 }));
    return {
      commit: id,
      tree: idOf(tree),
      baseCommit: origin.id,
      files,
      conflicts: [] as string[],
    };
  }
}
