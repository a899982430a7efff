import type { History, ThreadRecord } from "./history.js";
import type { Watcher } from "./invariant.js";

/** An item closes in the commit that ends its newest operation, and only if that passed or was accepted. */
export const closesOnResult: Watcher = ({ history, cases }) => {
  const closed = new Set<string>();
  return {
    *committed(changed) {
      if (history.runs.size === 0) return;
      const sql = "SELECT id FROM items WHERE status = 'closed'";
      for (const { id: item } of history.rows<{ id: string }>(sql)) {
        if (closed.has(item)) continue;
        closed.add(item);
        cases.add("item closed");
        const id = history.attempts.get(item);
        if (!id || !changed.has(id) || history.operation(id).open)
          yield `${item} closed, though no operation of its own has just ended`;
        else if (!hasPassed(history, id)) yield `${item} closed, though ${id} has not passed`;
      }
    },
  };
};

function hasPassed(history: History, id: string): boolean {
  const root = history.thread(id);
  if (root.messages.at(-1)?.kind !== "answer") return false;
  if (history.operation(id).accepted) return true;
  const lastOfStep = new Map<string, ThreadRecord>();
  for (const thread of history.threads.values()) {
    if (thread.parent === id && thread.member?.round === root.rounds)
      lastOfStep.set(thread.member.step, thread);
  }
  return [root, ...lastOfStep.values()].every(({ messages }) => {
    const last = messages.at(-1);
    return last?.kind === "answer" && !last.needsRework;
  });
}

/**
 * A run has at most `parallel` items at work. An item that has ended, asked a person or been interrupted has given up
 * its slot, and takes none when a person lets it go on. Nor does an item that has landed, while its worktree is
 * deleted.
 */
export const parallelHolds: Watcher = ({ history, cases }) => ({
  *committed() {
    for (const [id, { parallel, operations }] of history.runs) {
      const { length } = operations
        .map((it) => history.operation(it))
        .filter(({ hasStoodStill, hasLanded }) => !hasStoodStill && !hasLanded);
      if (length === parallel && parallel > 1) cases.add("run is full");
      if (length > parallel) yield `${id} has ${length} items at work, and may have ${parallel}`;
    }
  },
});
