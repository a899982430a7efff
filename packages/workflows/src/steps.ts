// What an executor that has begun still waits for. A fork has a step for each branch, and any other has one.

import type { Call, Execution, Fork, Instance, Outcome } from "./instance.js";

/** A call that has begun and not ended. */
export interface Step {
  /** Unique among the steps of all instances. */
  key: string;
  execution: Execution;
  branch: number | undefined;
  call: Call;
  thread: string | null;
  deadline: number | undefined;
}

export function stepsOf({ execution }: Instance): Step[] {
  if (!execution) return [];
  const { id, task, thread, deadline, branches = [] } = execution;
  if (task.kind !== "parallel")
    return [{ key: id, execution, branch: undefined, call: task, thread, deadline }];
  return branches.flatMap((it, branch) => {
    const call = task.calls[branch];
    if (it.status !== "begun" || !call) return [];
    return {
      key: `${id}-${branch}`,
      execution,
      branch,
      call,
      thread: it.thread,
      deadline: it.deadline,
    };
  });
}

/** Whether the step needs a running process. A child and a persona's open thread continue without one. */
export const needsProcess = ({ call, thread }: Step): boolean =>
  call.kind !== "workflow" && thread === null;

/** The ids of the children that it waits for. */
export const childrenOf = (instance: Instance): string[] =>
  stepsOf(instance).flatMap(({ call }) => (call.kind === "workflow" ? call.child : []));

/** The branch that may begin now, if any. A begun branch counts against the concurrency limit even while it waits. */
export function nextBranch({ execution }: Instance): number | undefined {
  if (execution?.task.kind !== "parallel") return undefined;
  const statuses = (execution.branches ?? []).map(({ status }) => status);
  const hasRoom = statuses.filter((it) => it === "begun").length < execution.task.atOnce;
  return hasRoom && statuses.includes("queued") ? statuses.indexOf("queued") : undefined;
}

const CANCELLED = { code: "CANCELLED", message: "The join did not wait for this branch." };

/** How a fork has ended, if that is settled. */
export function joined(
  { needed, bails }: Fork,
  { transition, branches = [] }: Execution,
): Outcome | undefined {
  const results = branches.map((it, index) => {
    if (it.status !== "ended") return { ok: false, index, error: CANCELLED };
    return "output" in it
      ? { ok: true, index, output: it.output }
      : { ok: false, index, error: it.failure };
  });
  const n = results.length;
  const succeeded = results.filter(({ ok }) => ok).length;
  const open = results.filter(({ error }) => error === CANCELLED).length;
  const failed = results.filter(({ error }) => error && error !== CANCELLED);
  if (succeeded >= needed) {
    const counts = { ok_count: succeeded, failed_count: failed.length, cancelled_count: open };
    return { output: { branches: results, summary: { n, ...counts, verdict: "succeeded" } } };
  }
  if (open > 0 && needed <= n && !(bails && failed.length > 0)) return undefined;

  const cause = failed.find(({ error }) => error?.code === "EXECUTOR_INTERRUPTED") ?? failed[0];
  const message =
    `The join of "${transition}" needs ${needed} of ${n} branches to succeed, and ${succeeded} did.` +
    (cause ? ` Branch ${cause.index}: ${cause.error?.message}` : "");
  const isCutOff = cause?.error?.code === "EXECUTOR_INTERRUPTED";
  return { failure: { code: isCutOff ? "EXECUTOR_INTERRUPTED" : "EXECUTOR_FAILED", message } };
}

/** Asks the host to advance the instance when the thread ends, even if no caller is waiting. */
export interface WorkflowEffect {
  key: string;
  kind: "take-answer";
  thread: string;
}

/** What an instance still waits for. The outbox is kept equal to this. */
export function pendingEffects(instance: Instance): WorkflowEffect[] {
  return stepsOf(instance).flatMap(({ thread }) =>
    thread ? [{ key: `answer:${thread}`, kind: "take-answer" as const, thread }] : [],
  );
}
