import { TroupeError } from "@troupe/core";
import { aheadOf, dispatch, type OpenWorkspace, type Storage } from "@troupe/workspace";
import { keyOf, type Waiter, type Waits, youngestOnCircle } from "./circle.js";
import { attend, openNeighbour } from "./neighbour.js";
import { type BorderTask, tryPatiently } from "./task.js";
import { nameOf } from "./trust.js";

/** Breaks every deadlock that the operation caused by joining the line for the working copy. */
export async function checkLine(task: BorderTask): Promise<void> {
  const { here, operation, signal } = task;
  const { storage } = here;
  // If a workspace stays unreadable, a deadlock that involves it is ended by the silence time-out.
  await tryPatiently(task, async () => {
    const graph = new WaitGraph(here);
    try {
      await breakCircles(graph, waiterIn(storage, operation));
    } finally {
      graph.close();
    }
  });
  if (!signal.aborted) dispatch(storage, operation, { type: "line-checked", deadlock: false });
}

async function breakCircles(graph: WaitGraph, start: Waiter): Promise<void> {
  const refused = new Set<string>();
  for (;;) {
    const loser = youngestOnCircle(start, (waiter) => graph.waitsOf(waiter));
    if (!loser || refused.has(keyOf(loser))) return;
    refused.add(keyOf(loser));
    const there = graph.workspaceOf(loser.workspace);
    dispatch(there.storage, loser.operation, { type: "line-checked", deadlock: true });
    // That workspace may not be one that we trust, so it is lent no credentials.
    if (there !== graph.home) await attend(there);
  }
}

/** Who waits for whom, read from each workspace as the walk comes to it. */
class WaitGraph {
  readonly #opened = new Map<string, OpenWorkspace>();

  constructor(readonly home: OpenWorkspace) {}

  workspaceOf(name: string): OpenWorkspace {
    if (name === nameOf(this.home.storage)) return this.home;
    const there = this.#opened.get(name) ?? openNeighbour(this.home, name);
    this.#opened.set(name, there);
    return there;
  }

  waitsOf({ workspace, operation }: Waiter): Waits {
    const { storage } = this.workspaceOf(workspace);
    const { threads } = storage.store.operations.load(operation);
    return {
      inLine: aheadOf(storage.store, operation).map((id) => waiterIn(storage, id)),
      served: [...threads.values()].flatMap(({ id, state, border }) =>
        border?.side === "out" && state === "open" ? this.#serving(border.workspace, id) : [],
      ),
    };
  }

  /** A commission that has not arrived yet is left out. It gets its own deadlock check when it arrives. */
  #serving(workspace: string, thread: string): Waiter[] {
    try {
      const there = this.workspaceOf(workspace).storage;
      return there.store.operations.ofThread(thread) === thread ? [waiterIn(there, thread)] : [];
    } catch (error) {
      if (error instanceof TroupeError) return [];
      throw error;
    }
  }

  close(): void {
    for (const { storage } of this.#opened.values()) storage.close();
  }
}

function waiterIn(storage: Storage, operation: string): Waiter {
  const { chain } = storage.store.operations.load(operation).operation;
  return { workspace: nameOf(storage), operation, chain };
}
