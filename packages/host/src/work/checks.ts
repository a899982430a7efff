import type { CommandOutcome } from "@troupe/composer";
import { jobTexts } from "@troupe/composer";
import type { Check, CheckStep, FinishJob, Thread } from "@troupe/coordinator";
import { threadOf } from "@troupe/coordinator";
import type { Job } from "@troupe/declarations";
import type { Handlers, OpenWorkspace } from "@troupe/workspace";
import { dispatch } from "@troupe/workspace";
import type { Environments } from "../loop/environments.js";
import { runLogged } from "./command.js";
import type { Edits } from "./edits.js";
import type { Worktrees } from "./worktrees.js";

/** Runs a `run` step. A step that a crash cuts short is still in the outbox, and runs again on the same files. */
export function checkHandler(
  worktrees: Worktrees,
  environments: Environments,
  edits: Edits,
): Handlers["run-check"] {
  const { storage } = worktrees.workspace;
  return {
    // The working copy may pass on while the command is being killed.
    stopsAlone: true,
    isReady: (operation) => worktrees.isReady(operation),
    async run({ operation, effect: { thread: id }, signal }) {
      const finish = (outcome: FinishJob["outcome"], body: string) =>
        dispatch(storage, operation, { type: "finish-job", thread: id, outcome, body });
      worktrees.checking.add(operation, 1);
      try {
        const env = await environments.of(operation, signal);
        const place = await worktrees.placeOf(operation, env);
        if (!place) return;
        const job = worktrees.stateOf(operation) && worktrees.soleJob(operation);
        if (job) {
          const worktree = await worktrees.of(operation, env);
          await worktrees.undoUnfinished(operation, worktree);
          await worktree.checkpoint(job, worktrees.takeFresh(operation, id)?.commit);
        }
        const tree = worktrees.stateOf(operation)?.snapshot?.tree ?? null;
        const thread = threadOf(storage.store.operations.load(operation), id);
        const step = {
          ...(thread.job as Extract<Job, { kind: "run" }>),
          step: thread.member?.step ?? "",
        };
        const watch = edits.watch(operation, env);
        if (!worktrees.stateOf(operation)) await watch.begin();
        const { check, outcome } = await runCheck(worktrees, place, operation, {
          step,
          by: thread,
          tree,
          signal,
        }).finally(watch.end);
        if (signal.aborted) return;
        storage.write(() => {
          worktrees.report(operation, { type: "check-ran", thread: id, check });
          finish(outcome.problem ? "rework" : "passed", jobTexts.outcome(outcome));
        });
      } catch (error) {
        if (!signal.aborted) finish("stuck", jobTexts.notRun(worktrees.causeOf(error).msg));
      } finally {
        worktrees.checking.add(operation, -1);
      }
    },
  };
}

/** `by` is the step's own thread, or a landing's. */
export async function runCheck(
  worktrees: Worktrees,
  place: OpenWorkspace,
  operation: string,
  {
    step,
    by,
    tree,
    signal,
  }: { step: CheckStep; by: Thread; tree: string | null; signal: AbortSignal },
): Promise<{ check: Check; outcome: CommandOutcome }> {
  const { command, timeoutMs, sandbox } = step;
  const name = `${by.id}-${(by.checks?.length ?? 0) + 1}`;
  const declared = { operation, command, timeoutMs, sandbox, name, signal };
  const outcome = await runLogged(worktrees, place, declared);
  const { exitCode, log } = outcome;
  return { check: { step: step.step, command, exitCode, log, tree }, outcome };
}
