import type { Usage, Warning } from "@troupe/core";
import type { Once } from "../calls/once.js";
import type { Cause, ChangeView, CheckView, OperationView } from "../chat/api.js";

/** An operation's change: reading it, landing it or throwing it away. And the morning's report. */
export interface WorkApi {
  /** The operation's change against its base, as committed so far. Also after it has landed. */
  diff(request: { thread: string; stat?: boolean }): Promise<Diff>;
  /** The files that any operation has changed, with a worktree or without. Secrets are masked. For a person only. */
  changes(request: { thread: string }): Promise<Changes>;
  /** The end of the output of one of the operation's `checks`. */
  checkLog(request: CheckLogRequest): Promise<CheckLog>;
  /** Puts a finished operation through the merge queue, and resolves when that is over. For a person only. */
  land(request: LandRequest): Promise<Landed>;
  /** Deletes an ended operation's branch. For a person only. */
  discard(request: BranchRequest): Promise<Discarded>;
  /** What needs a person, has failed, is done and is running. For a person only. Default: the last 12 hours. */
  report(options?: { sinceMs?: number }): Promise<WorkReport>;
  readonly runs: RunsApi;
}

export interface Diff {
  thread_id: string;
  change: ChangeView;
  diff: string;
}

export interface Changes {
  thread_id: string;
  /** Null if it works in the working copy itself. */
  change: ChangeView | null;
  files: ChangedFile[];
  /** In git's form. A file whose text was not kept is given as binary. */
  diff: string;
  /** False if there is more: past 1,000 files or 5 MB of diff, or where the working copy could not be compared. */
  complete: boolean;
}

export interface ChangedFile {
  /** From the repository's top, or else from the workspace's folder. */
  path: string;
  status: "created" | "changed" | "deleted";
  added: number;
  removed: number;
}

export interface CheckLogRequest {
  thread: string;
  step: string;
  /** Default: the newest. */
  pass?: number;
  /** The `start` of a part that was read, for the part before it. */
  before?: number;
  /** Default: 64,000. At most 1,000,000. */
  maxBytes?: number;
}

export interface CheckLog extends CheckView {
  thread_id: string;
  /** Secrets are masked. */
  text: string;
  /** In bytes: where the text begins, which is 0 once nothing is before it, and the length of the log. */
  start: number;
  size: number;
}

export interface BranchRequest extends Once {
  thread: string;
  /** The `change.commit` that was reviewed. If the branch has moved on from it, this is refused as `branch_changed`. */
  commit?: string;
}

export interface LandRequest extends BranchRequest {
  /** Lands it although a step has not passed. The checks still have to pass on any other tree than they failed on. */
  accept?: boolean;
  /** Stops the waiting, not the landing. */
  signal?: AbortSignal;
}

export interface Landed {
  thread_id: string;
  /** `nothing`: the base had all of it already. */
  outcome: "landed" | "nothing" | "not_landed";
  /** The landing's own answer. */
  answer: string;
  change: ChangeView | null;
}

export interface Discarded {
  thread_id: string;
  branch: string;
  /** `git branch NAME COMMIT` brings it back. Null if the branch was gone already. */
  commit: string | null;
}

export interface WorkReport {
  since: string;
  /** Whenever they opened. The other lists hold only what has changed in the period, or is running. */
  needs_you: OperationView[];
  failed: OperationView[];
  done: OperationView[];
  running: OperationView[];
  /** Of the requests in the period. `cost_usd` is null if some model has no price. */
  usage: Usage & { cost_usd: number | null };
  /** What the sandbox kept those operations from reaching. */
  denied_hosts: { host: string; thread_ids: string[] }[];
  /** The newest run, if it was open in the period. */
  run: RunView | null;
}

/** Working through the board. One run is open at a time, and the host carries it on. For a person only. */
export interface RunsApi {
  start(request: RunRequest): Promise<RunView>;
  /** Starts nothing more. What runs goes on. With `run`, it is refused if another is the open one. */
  stop(request?: { run?: string } & Once): Promise<RunView>;
  /** The newest run, or null. */
  latest(): Promise<RunView | null>;
  /** Resolves when the run is over. The signal stops the waiting, not the run. */
  wait(request: {
    run: string;
    signal?: AbortSignal;
    onProgress?(run: RunView): void;
  }): Promise<RunView>;
}

export interface RunRequest extends Once {
  /** The persona or channel that gets each item. */
  to: string;
  /** How many items are worked on at once. Default: 4. */
  parallel?: number;
  /** How many items to take at most. */
  limit?: number;
  /** For the whole run. */
  budget?: { tokens?: number; usd?: number };
  /** Stays open, and also takes items that become ready later. */
  watch?: boolean;
}

export interface RunView {
  run: string;
  to: string;
  open: boolean;
  /** Why it starts nothing more, although items may be ready. */
  stopped: Cause | null;
  /** The items that it has taken, in that order, and then the open items that it has not. */
  items: RunItemView[];
  warnings: Warning[];
}

export interface RunItemView {
  id: string;
  title: string;
  thread_id: string | null;
  /** `waiting`: at work if it has a thread, and otherwise ready and not taken. */
  state: "closed" | "needs_decision" | "failed" | "interrupted" | "blocked" | "waiting";
  /** What it is doing, why it stands still, or how it ended. */
  detail: string;
}
