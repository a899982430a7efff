import type { Item, Run, RunFact } from "@troupe/board";
import { evolveRun, runEffects } from "@troupe/board";
import type { State } from "@troupe/coordinator";
import { awaitingApproval, needsDecision, resultOf } from "@troupe/coordinator";
import type { Obstacle, Store } from "@troupe/workspace";
import {
  catalogueOfState,
  commit,
  pauseOf,
  type Storage,
  workingCopyLine,
} from "@troupe/workspace";
import { readItemGroups } from "../board/read.js";
import { interruptionOf } from "../chat/activity.js";
import type { Viewer } from "../chat/context.js";
import { operationView } from "../chat/views.js";
import { outcomeWords } from "../chat/words.js";
import type { RunItemView, RunView } from "./api.js";

/** Decides for a run, and queues or drops its effect. `decide` gives the facts. */
export function commitToRun(
  storage: Storage,
  id: string,
  author: string,
  decide: (run: Run | undefined) => RunFact[],
): Run {
  const { run } = commit(storage, {
    author,
    load: ({ runs }) => runs.get(id),
    decide(before) {
      const facts = decide(before);
      return { facts, run: facts.reduce<Run | undefined>(evolveRun, before) as Run };
    },
    placeOf: () => ({ stream: id }),
    save({ runs, outbox }, { before, decision: { facts, run } }) {
      if (facts.length > 0) runs.put(run);
      for (const fact of facts) if (fact.type === "item-taken") runs.addItem({ run: id, ...fact });
      if (before?.open !== run.open) outbox.set(id, runEffects(run));
    },
  });
  return run;
}

/** The status of an item's operation. */
export function standingOf(
  store: Store,
  state: State,
): "working" | "asking" | "interrupted" | "passed" | "failed" {
  if (state.operation.open) {
    if (needsDecision(state) || awaitingApproval(state).length > 0) return "asking";
    return interruptionOf(store, state) ? "interrupted" : "working";
  }
  const { result } = resultOf(state, catalogueOfState(store, state));
  return result === "succeeded" || result === "accepted" ? "passed" : "failed";
}

/** The closed items that this one depends on, and whose work is still on a branch. */
export function unlandedUnder(
  { runs, operations }: Store,
  { dependsOn }: Item,
): { item: string; operation: string; pullRequest: string | null }[] {
  return dependsOn.flatMap((id) => {
    const attempt = runs.attemptsAt(id).at(-1);
    if (!attempt) return [];
    const { open, worktree } = operations.load(attempt.operation).operation;
    return worktree?.hasBranch || (open && worktree)
      ? { ...attempt, pullRequest: worktree.pullRequest }
      : [];
  });
}

export function runView(viewer: Viewer, run: Run, obstacle: Obstacle): RunView {
  const { store } = viewer.storage;
  const line = workingCopyLine(store);
  const taken = store.runs.itemsOf(run.id).map(({ item: id, operation }): RunItemView => {
    const state = store.operations.load(operation);
    const item = store.board.get(id);
    const standing = STATES[standingOf(store, state)];
    const detail = outcomeWords(operationView(viewer, state, obstacle, line));
    return { id, title: item?.title ?? "", thread_id: operation, state: standing, detail };
  });
  const seen = new Set(taken.map(({ id }) => id));
  const { ready, blocked } = readItemGroups(viewer.storage);
  const rest = [...ready, ...blocked].flatMap((item): RunItemView[] => {
    if (seen.has(item.id)) return [];
    const unclosed = item.dependsOn.filter((other) => store.board.get(other)?.status !== "closed");
    const waits = [
      ...unclosed.map((other) => `waits for ${other}`),
      ...unlandedUnder(store, item).flatMap((it) =>
        unclosed.includes(it.item)
          ? []
          : `waits for ${it.pullRequest ? `${it.pullRequest} to be merged and pulled, and then for ` : ""}\`nxc land --thread ${it.operation}\``,
      ),
    ];
    const detail =
      waits.join(", ") || (isTakeable(run, item) ? "not taken" : `assigned to ${item.assignee}`);
    return [
      {
        id: item.id,
        title: item.title,
        thread_id: null,
        state: waits.length > 0 ? "blocked" : "waiting",
        detail,
      },
    ];
  });
  const paused = run.open ? pauseOf(store, run.id) : undefined;
  return {
    run: run.id,
    to: run.to,
    open: run.open && !paused,
    stopped: paused ?? run.stopped,
    items: [...taken, ...rest],
    warnings: [],
  };
}

export const isTakeable = ({ to }: Run, { assignee }: Item): boolean =>
  assignee === null || assignee === to;

const STATES = {
  working: "waiting",
  asking: "needs_decision",
  interrupted: "interrupted",
  passed: "closed",
  failed: "failed",
} as const;
