import type { BoardCommand, Item } from "@troupe/board";
import { budgetReached, decideOnBoard, ITEMS_REF } from "@troupe/board";
import type { Catalogue, Cause, State } from "@troupe/coordinator";
import { resultOf, rootOf } from "@troupe/coordinator";
import type { RunItem } from "@troupe/store";
import { commit } from "../storage/commit.js";
import type { Storage, Store } from "../storage/storage.js";

// Keeps a board item and its run up to date with the operation that was opened for the item.

function itemFor(store: Store, state: State): RunItem | undefined {
  return rootOf(state).refs[ITEMS_REF] === undefined
    ? undefined
    : store.runs.itemFor(state.operation.id);
}

/** Commits an edit of the board, in the name of `actor`. */
export function editItem(storage: Storage, actor: string, command: BoardCommand): void {
  commit(storage, {
    author: actor,
    load: ({ board }) => board,
    decide(board, now) {
      const fact = decideOnBoard(command, { actor, now, find: board.get });
      return { facts: fact ? [fact] : [] };
    },
    placeOf: () => ({ stream: "board" }),
    save(store, { events }) {
      for (const event of events) store.saveEdit(event);
    },
  });
}

/** The item of which this operation is the newest attempt. */
function attemptedBy(store: Store, state: State): Item | undefined {
  const item = store.board.get(itemFor(store, state)?.item ?? "");
  return item && store.runs.attemptsAt(item.id).at(-1)?.operation === state.operation.id
    ? item
    : undefined;
}

/**
 * Runs in the commit that ends the operation. Closes its item if the work passed or was accepted, and reopens
 * the item if the work was withdrawn.
 */
export function settleItem(storage: Storage, state: State, catalogue: Catalogue): void {
  const item = attemptedBy(storage.store, state);
  if (!item || item.status === "closed") return;
  const { id, to, state: rootState } = rootOf(state);
  const { result } = resultOf(state, catalogue);
  if (result === "succeeded" || result === "accepted") {
    const landed = state.operation.worktree?.landed;
    const closeReason = `Thread ${id}: ${result}${landed ? `, landed as ${landed.commit}` : ""}.`;
    editItem(storage, to, { type: "update", item, fields: { status: "closed", closeReason } });
  } else if (rootState === "withdrawn")
    editItem(storage, to, { type: "update", item, fields: { status: "open" } });
}

/** Reopens an item whose work is discarded, unless a person closed it, or the work has landed or has a pull request. */
export function reopenItem(storage: Storage, state: State): void {
  const item = attemptedBy(storage.store, state);
  const { id, worktree } = state.operation;
  if (!item || worktree?.landed || worktree?.pullRequest) return;
  if (item.status !== "closed" || item.closeReason?.startsWith(`Thread ${id}:`))
    editItem(storage, rootOf(state).to, { type: "update", item, fields: { status: "open" } });
}

export function runBudgetStop(store: Store, state: State): Cause | undefined {
  const taken = itemFor(store, state);
  const run = taken && !taken.exempt && store.runs.get(taken.run);
  const cause = run && budgetReached(run, store.runs.spentBy(run));
  return cause
    ? { ...cause, msg: `${cause.msg} Resuming this item lets it go on beyond that.` }
    : undefined;
}
