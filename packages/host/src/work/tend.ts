import { existsSync } from "node:fs";
import { jobTexts } from "@troupe/composer";
import type { ReportedWork, WorktreeState } from "@troupe/coordinator";
import { isSaved, rootOf } from "@troupe/coordinator";
import { errorCode, oneLine, TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { branchName, findBase, type Worktree } from "@troupe/git";
import type { Handlers } from "@troupe/workspace";
import { anonymous, catalogueOf, catalogueOfState, type Storage } from "@troupe/workspace";
import type { Environments } from "../loop/environments.js";
import { runLogged } from "./command.js";
import { SETUP, trimmed, type Worktrees } from "./worktrees.js";

const SETUP_MS = 30 * 60_000;

/** Makes an operation's worktree, commits what a step has left in it, or removes it: whichever its phase asks for. */
export function worktreeHandler(
  worktrees: Worktrees,
  environments: Environments,
): Handlers["tend-worktree"] {
  return {
    isReady: (operation) =>
      !worktrees.busy.has(operation) &&
      (worktrees.isReady(operation) || !worktrees.checking.has(operation)),
    run: ({ operation, signal }) =>
      worktrees.alone(operation, async () => {
        const env = await environments.of(operation, signal);
        const { phase } = worktrees.stateOf(operation) as WorktreeState;
        try {
          if (phase === "opening") await open(worktrees, operation, env, signal);
          else if (phase === "ready") await save(worktrees, operation, env);
          else if (phase === "closing") await close(worktrees, operation, env);
        } catch (error) {
          const cause = worktrees.causeOf(error);
          // What cannot be committed stays in its folder, and the operation ends all the same.
          const left = { type: "worktree-closed", hasBranch: true, left: cause } as const;
          worktrees.report(
            operation,
            phase === "closing" ? left : { type: "worktree-failed", cause },
          );
        }
      }),
  };
}

async function namesOf({ workspace }: Worktrees, operation: string, env: Environment) {
  const state = workspace.storage.store.operations.load(operation);
  const { worktree } = state.operation;
  const declared = catalogueOfState(workspace.storage.store, state).settings.worktree?.base;
  return {
    branch: worktree?.branch ?? branchName(rootOf(state).subject, operation),
    base:
      worktree?.base ??
      (await findBase({ root: workspace.workingCopy, env: anonymous(env) }, declared)).base,
  };
}

async function open(
  worktrees: Worktrees,
  operation: string,
  env: Environment,
  signal: AbortSignal,
): Promise<void> {
  const { storage } = worktrees.workspace;
  const names = await namesOf(worktrees, operation, env);
  const path = worktrees.pathOf(operation);
  let mayHoldWork = worktrees.stateOf(operation)?.path === path && existsSync(path);
  const worktree = await worktrees.of(operation, env, names);
  try {
    const opened = await worktree.open();
    const wasCutShort = await worktrees.undoUnfinished(operation, worktree);
    const snapshot =
      mayHoldWork || wasCutShort
        ? await worktree.save(commitMessage(storage, operation))
        : opened.snapshot;
    mayHoldWork = false;

    const command = catalogueOf(storage, operation).settings.worktree?.setup;
    if (command !== undefined) {
      const place = { ...worktrees.workspace, env, workingCopy: opened.folder };
      const declared = { command, timeoutMs: SETUP_MS, name: `${operation}-setup`, signal };
      const run = () => runLogged(worktrees, place, { ...declared, operation, names });
      if ((await setUp(worktree, snapshot.commit, run, signal)) === "stopped") return;
    }
    const fact = { type: "worktree-opened", path, ...names, snapshot: trimmed(snapshot) } as const;
    worktrees.report(operation, fact);
  } catch (error) {
    // The operation now counts as having no worktree, so its end would not remove this one.
    if (!mayHoldWork) await worktree.remove().catch(() => {});
    throw error;
  }
}

/** Runs the set-up command. If that fails, the worktree goes back to `commit`, and this throws. */
async function setUp(
  worktree: Worktree,
  commit: string,
  run: () => ReturnType<typeof runLogged>,
  signal: AbortSignal,
): Promise<"done" | "stopped"> {
  await worktree.checkpoint(SETUP, commit);
  const outcome = await run();
  if (signal.aborted) return "stopped";
  if (!outcome.problem) await worktree.setAside(commit);
  worktree.forgetCheckpoint();
  if (!outcome.problem) return "done";
  await worktree.restore(commit);
  throw new TroupeError("refused", "setup_failed", jobTexts.outcome(outcome));
}

async function save(worktrees: Worktrees, operation: string, env: Environment): Promise<void> {
  if (!(await worktrees.placeOf(operation, env))) return;
  const { ended: upTo } = worktrees.stateOf(operation) as WorktreeState;
  const snapshot = await (await worktrees.of(operation, env)).save(
    commitMessage(worktrees.workspace.storage, operation),
  );
  worktrees.lastSaves.set(operation, { at: worktrees.workspace.storage.clock.now(), snapshot });
  worktrees.report(operation, { type: "work-saved", upTo, snapshot: trimmed(snapshot) });
}

async function close(worktrees: Worktrees, operation: string, env: Environment): Promise<void> {
  const state = worktrees.stateOf(operation) as WorktreeState;
  const worktree = await worktrees.of(operation, env, await namesOf(worktrees, operation, env));
  const hasJustLanded =
    state.landed !== null && state.snapshot?.commit === state.landed.commit && isSaved(state);
  // A worktree that never became ready has no snapshot, and no work to save.
  if (state.snapshot && !hasJustLanded) await saveLast(worktrees, operation, worktree, state);
  // A run starts its next item as soon as one has landed.
  const passOn = hasJustLanded && !!worktrees.workspace.storage.store.runs.newest()?.open;
  const { keptBranch } = await worktree.remove({ passOn });
  worktrees.report(operation, { type: "worktree-closed", hasBranch: keptBranch });
}

async function saveLast(
  worktrees: Worktrees,
  operation: string,
  worktree: Worktree,
  { landing, ended }: WorktreeState,
): Promise<void> {
  // A withdrawal may have come between a landing and its record. The landing is recorded whatever fails next.
  const hasLanded = landing && (await worktree.hasLanded(landing.commit));
  const facts: ReportedWork[] = hasLanded ? [{ type: "landed" }] : [];
  try {
    if (!existsSync(worktrees.pathOf(operation))) return;
    if (!worktree.isIntact()) await worktree.open();
    await worktrees.undoUnfinished(operation, worktree);
    if (hasLanded) await worktree.restore(landing.commit);
    const snapshot = await worktree.save(commitMessage(worktrees.workspace.storage, operation));
    facts.push({ type: "work-saved", upTo: ended, snapshot: trimmed(snapshot) });
  } catch (error) {
    // The work is committed all the same. Only its difference from the base is unknown.
    if (!["no_such_base", "unrelated_base"].includes(errorCode(error) ?? "")) throw error;
  } finally {
    if (facts.length > 0) worktrees.report(operation, ...facts);
  }
}

/** Names the step, or else the persona, whose thread changed last. */
export function commitMessage({ store }: Storage, operation: string): string {
  const state = store.operations.load(operation);
  const { to, member, parent } =
    state.threads.values().findLast(({ target }) => target !== "channel") ?? rootOf(state);
  const hasSteps = catalogueOfState(store, state).channel(state.threads.get(parent ?? "")?.to ?? "")
    ?.steps.length;
  return `${member && hasSteps ? member.step : to}: ${oneLine(rootOf(state).subject, 60)}`;
}
