import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Cause, ReportedWork, WorktreeState } from "@troupe/coordinator";
import { busySessions, isSaved, threadOf } from "@troupe/coordinator";
import { errorCode, errorMessage, sha256, TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import type { FileChange, Snapshot } from "@troupe/git";
import { Worktree, waitForLeftovers } from "@troupe/git";
import { isBusy } from "@troupe/store";
import type { OpenWorkspace } from "@troupe/workspace";
import { anonymous, catalogueOf, dispatch, repositoryTop, serviceFiles } from "@troupe/workspace";
import { Tally } from "../loop/queue.js";
import type { SenderFor } from "../turn/session.js";

/** A state records this many of a change's files at most. */
const MOST_FILES = 1000;

export const trimmed = <T extends { files: FileChange[] }>(it: T): T => ({
  ...it,
  files: it.files.slice(0, MOST_FILES),
});

/** The key of the checkpoint before a set-up, beside which nothing else runs. */
export const SETUP = "setup";

/** How long after a save the next step takes the files to be as they were saved. */
const FRESH_MS = 10_000;

/** Where each operation works, and what the host is doing there. */
export class Worktrees {
  /** The operations for which git is being run, so that it never is twice at once. */
  readonly busy = new Set<string>();
  /** How many checks each operation has running. */
  readonly checking = new Tally();
  /** The open worktrees, by operation. Each caches what git has told it. */
  readonly #open = new Map<string, { env: Environment; worktree: Worktree }>();
  /** Each operation's snapshot from the end of its last step, kept until the next check or landing begins. */
  readonly lastSaves = new Map<string, { at: number; snapshot: Snapshot }>();
  #leftovers: Promise<void> | undefined;

  constructor(
    readonly workspace: OpenWorkspace,
    readonly senderFor: SenderFor,
  ) {}

  stateOf(operation: string): WorktreeState | undefined {
    return this.workspace.storage.store.operations.load(operation).operation.worktree;
  }

  isReady(operation: string): boolean {
    return (this.stateOf(operation)?.phase ?? "ready") === "ready";
  }

  /** A copy of the workspace has other inodes, and so never works in the original's folder. */
  pathOf(operation: string): string {
    return worktreePath(this.workspace, operation);
  }

  /** For an operation whose branch and base are known, or are given. */
  async of(
    operation: string,
    env: Environment,
    names?: { branch: string; base: string },
  ): Promise<Worktree> {
    const known = this.#open.get(operation);
    if (known && isDeepStrictEqual(known.env, env)) return known.worktree;
    const { storage, workingCopy: root } = this.workspace;
    const place = { root, env: anonymous(env) };
    this.#leftovers ??= waitForLeftovers(place);
    await this.#leftovers;
    const { branch, base } = names ?? (this.stateOf(operation) as { branch: string; base: string });
    const copy = catalogueOf(storage, operation).settings.worktree?.copy ?? [];
    const worktree = new Worktree(place, { path: this.pathOf(operation), branch, base, copy });
    this.#open.set(operation, { env, worktree });
    return worktree;
  }

  /**
   * The workspace as the operation works in it. If its worktree has been deleted or cut off by a move,
   * that is asked for again and this gives undefined: the caller's effect waits until it is ready.
   */
  async placeOf(operation: string, env: Environment): Promise<OpenWorkspace | undefined> {
    const { workspace } = this;
    if (!this.stateOf(operation)) return { ...workspace, env };
    if ((await this.of(operation, env)).isIntact())
      return { ...workspace, env, workingCopy: this.folderOf(operation) };
    this.report(operation, { type: "worktree-requested", base: null });
    return undefined;
  }

  /**
   * Names the check or landing that has the worktree to itself, if one has. The name changes once that is
   * answered or anything else has worked there, so its checkpoint never takes back another's work.
   */
  soleJob(operation: string): string | undefined {
    const state = this.workspace.storage.store.operations.load(operation);
    const { phase, ended } = state.operation.worktree as WorktreeState;
    const unfinished = phase === "closing" ? "withdrawn" : "open";
    const [request, other] = state.threads
      .values()
      .flatMap((it) => (it.job && it.state === unfinished ? it.unread.slice(0, 1) : []));
    const isAtWork = busySessions(state.sessions).some(({ phase }) => phase !== "interrupted");
    if (!request || other || isAtWork) return undefined;
    return `${request} ${ended}`;
  }

  /**
   * The snapshot that was made a moment ago, if this job directly follows it. That saves scanning every file. After any
   * wait it is not used, since a person may have edited a file.
   */
  takeFresh(operation: string, job: string): Snapshot | undefined {
    const { store, clock } = this.workspace.storage;
    const last = this.lastSaves.get(operation);
    this.lastSaves.delete(operation);
    const state = store.operations.load(operation);
    const { worktree } = state.operation;
    const { member, parent } = threadOf(state, job);
    const follows = member && threadOf(state, parent as string).round?.entry.by === "next";
    const isFresh = last && clock.now() - last.at < FRESH_MS && worktree && isSaved(worktree);
    return follows && isFresh ? last.snapshot : undefined;
  }

  /** Takes back what a set-up, a check or a landing did before it was cut short. Says whether one was. */
  undoUnfinished(operation: string, worktree: Worktree): Promise<boolean> {
    const job = this.soleJob(operation);
    return worktree.rollBack(job ? [SETUP, job] : [SETUP]);
  }

  /** The workspace's own subfolder of its repository, in the worktree. */
  folderOf(operation: string): string {
    const { workingCopy } = this.workspace;
    return join(
      this.pathOf(operation),
      relative(repositoryTop(workingCopy) ?? workingCopy, workingCopy),
    );
  }

  report(operation: string, ...facts: ReportedWork[]): void {
    dispatch(this.workspace.storage, operation, { type: "report-work", facts });
    if (this.stateOf(operation)?.phase !== "none") return;
    this.#open.delete(operation);
    this.lastSaves.delete(operation);
  }

  async alone(operation: string, work: () => Promise<void>): Promise<void> {
    this.busy.add(operation);
    await work().finally(() => this.busy.delete(operation));
  }

  /** Whatever has failed, as a cause. A workspace that has gone is no failure of the work, and is thrown. */
  causeOf(error: unknown): Cause {
    const { storage } = this.workspace;
    storage.checkInPlace();
    if (isBusy(error) && storage.outwaitsLocks) throw error;
    const { code, message } =
      error instanceof TroupeError
        ? error
        : { code: errorCode(error) ?? "unexpected", message: errorMessage(error) };
    return { code, msg: message };
  }
}

/** Two copies of one workspace have the same operations, and must not share their worktrees. */
export function worktreePath(
  { storage, env }: Pick<OpenWorkspace, "storage" | "env">,
  operation: string,
): string {
  const copy = sha256(storage.store.home.get()?.inodes ?? "").slice(-6);
  return join(serviceFiles(env).worktrees, `${operation}-${copy}`);
}
