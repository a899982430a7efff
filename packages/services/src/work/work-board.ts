import type { Item, Run, RunFact } from "@troupe/board";
import { freePlaces, ITEMS_REF, isOver, reasonToStop } from "@troupe/board";
import { isSaved } from "@troupe/coordinator";
import { pause, TroupeError } from "@troupe/core";
import type { Store } from "@troupe/workspace";
import {
  dailyBudgetOf,
  dailyBudgetStop,
  dispatch,
  editItem,
  frozenCatalogue,
  type Storage,
} from "@troupe/workspace";
import { readItemGroups } from "../board/read.js";
import { commitToRun, isTakeable, standingOf, unlandedUnder } from "./run-state.js";

/** The shortest and longest polling interval. Another process's edit of the board sends no signal. */
const [SOONEST_MS, LATEST_MS] = [10, 500];

/** For the host: frees the slots of items that are no longer at work and refills them, until the run is over. */
export async function workBoard(storage: Storage, id: string, signal: AbortSignal): Promise<void> {
  const { clock, store } = storage;
  let changed = new AbortController();
  const onChange = () => changed.abort("changed");
  storage.events.on("change", onChange);
  signal.addEventListener("abort", onChange);
  try {
    for (let boardDue = 0, hadLanded = 0; !signal.aborted; ) {
      await dailyBudgetOf(storage).refresh();
      const run = store.runs.get(id) as Run;
      if (!run.open) return;
      const landed = landedIn(store, run);
      const hasNews =
        landed > hadLanded || freed(store, run).length > 0 || whyStop(storage, run) !== null;
      const mayMove = () => isOver(run) || nextItems(storage, run).length > 0;
      if (hasNews || (clock.now() >= boardDue && mayMove()))
        await storage.writeSoon(() => advance(storage, id));
      hadLanded = landed;
      if (clock.now() >= boardDue) boardDue = clock.now() + LATEST_MS;
      changed = new AbortController();
      await pause(clock, SOONEST_MS, signal);
      if (!signal.aborted) await pause(clock, LATEST_MS, changed.signal);
    }
  } finally {
    storage.events.off("change", onChange);
  }
}

/** The daily budget is checked first, or the items that it interrupts would be blamed as failures. */
function whyStop(storage: Storage, run: Run): Run["stopped"] {
  if (run.stopped) return null;
  return dailyBudgetStop(storage) ?? reasonToStop(run, storage.store.runs.spentBy(run));
}

const FREED_BY = {
  asking: "asking",
  interrupted: "failing",
  failed: "failing",
  passed: "passing",
} as const;

function freed(store: Store, run: Run): RunFact[] {
  return run.active.flatMap((operation): RunFact[] => {
    const state = store.operations.load(operation);
    const standing = standingOf(store, state);
    // Its work is committed first, so that what the run reports is on the branch.
    const isSaving =
      state.operation.worktree?.phase === "ready" &&
      standing === "asking" &&
      !isSaved(state.operation.worktree) &&
      !state.operation.worktree.failure;
    if (standing === "working" || isSaving) return [];
    // A set-up that has failed for one item fails for the next.
    const lacksWorktree = standing === "asking" && state.operation.worktree?.phase === "none";
    return [{ type: "place-freed", operation, by: lacksWorktree ? "failing" : FREED_BY[standing] }];
  });
}

/** How many have landed and wait only for their worktree to be deleted, which can take long. */
function landedIn({ operations }: Store, { active }: Run): number {
  return active.filter((id) => {
    const { phase, landed } = operations.load(id).operation.worktree ?? {};
    return phase === "closing" && landed;
  }).length;
}

/**
 * The most urgent first. A run takes an item only once, even if it has been put back since, and never while another
 * attempt at it is open.
 */
function nextItems(storage: Storage, run: Run): Item[] {
  const { store } = storage;
  const found: Item[] = [];
  const places = freePlaces(run, landedIn(store, run));
  if (places <= 0) return found;
  for (const item of readItemGroups(storage).ready) {
    const isFree = isTakeable(run, item) && unlandedUnder(store, item).length === 0;
    const isPast = (attempt: { run: string; operation: string }) =>
      attempt.run !== run.id && !store.operations.load(attempt.operation).operation.open;
    if (isFree && store.runs.attemptsAt(item.id).every(isPast)) found.push(item);
    if (found.length === places) break;
  }
  return found;
}

/** One transaction, so an item is never claimed without its operation, or the other way round. */
function advance(storage: Storage, id: string): void {
  const { store } = storage;
  const decide = (facts: (run: Run) => RunFact[]) =>
    commitToRun(storage, id, "__host__", (run) => facts(run as Run));
  decide((run) => freed(store, run));
  let run = decide((run) => {
    const cause = whyStop(storage, run);
    return cause ? [{ type: "run-stopped", cause }] : [];
  });
  for (const item of nextItems(storage, run)) {
    let fact: RunFact;
    try {
      fact = storage.write(() => take(storage, run, item));
    } catch (error) {
      if (!(error instanceof TroupeError)) throw error;
      fact = {
        type: "run-stopped",
        cause: { code: error.code, msg: `${item.id} could not be started: ${error.message}` },
      };
    }
    run = decide(() => [fact]);
    if (run.stopped) break;
  }
  decide((run) => (isOver(run) ? [{ type: "run-ended" }] : []));
}

function take(storage: Storage, run: Run, item: Item): RunFact {
  const { store } = storage;
  editItem(storage, run.to, { type: "claim", item });
  const frozen = { ...frozenCatalogue(store, run.catalogue), freeze() {} };
  const { state } = dispatch(storage, frozen, {
    type: "send",
    from: { kind: "person", name: run.by },
    to: run.to,
    body: [item.title, item.description].filter(Boolean).join("\n\n"),
    refs: { [ITEMS_REF]: item.id },
    base: run.base ?? undefined,
  });
  const { id: operation } = state.operation;
  const environment = store.environments.get(run.id);
  if (environment) store.environments.set({ ...environment, operation });
  return { type: "item-taken", item: item.id, operation };
}
