import { TroupeError } from "@troupe/core";
import { dispatch } from "../workspace/dispatch.js";
import { aheadOf } from "../workspace/line.js";
import type { Site } from "../workspace/site.js";
import { keyOf, type Waiter, type Waits, youngestOnCircle } from "./circle.js";
import { type Errand, tryPatiently } from "./errand.js";
import { attend, openNeighbour } from "./neighbour.js";
import { nameOf } from "./trust.js";

/** Breaks every circle that the operation closed by joining the line for the working copy. */
export async function checkLine(errand: Errand): Promise<void> {
  const { site, operation, signal } = errand;
  // If a workspace stays unreadable, a circle through it is ended by silence.
  await tryPatiently(errand, async () => {
    const graph = new WaitGraph(site);
    try {
      await breakCircles(graph, waiterIn(site, operation));
    } finally {
      graph.close();
    }
  });
  if (!signal.aborted) dispatch(site, operation, { type: "line-checked", deadlock: false });
}

async function breakCircles(graph: WaitGraph, start: Waiter): Promise<void> {
  const refused = new Set<string>();
  for (;;) {
    const loser = youngestOnCircle(start, (waiter) => graph.waitsOf(waiter));
    if (!loser || refused.has(keyOf(loser))) return;
    refused.add(keyOf(loser));
    const there = graph.siteOf(loser.workspace);
    dispatch(there, loser.operation, { type: "line-checked", deadlock: true });
    // It may be no neighbour of ours, so it is lent no credentials.
    if (there !== graph.home) await attend(there, {});
  }
}

/** Who waits for whom, read from each workspace as the walk comes to it. */
class WaitGraph {
  readonly #opened = new Map<string, Site>();

  constructor(readonly home: Site) {}

  siteOf(workspace: string): Site {
    if (workspace === nameOf(this.home)) return this.home;
    const site = this.#opened.get(workspace) ?? openNeighbour(this.home, workspace);
    this.#opened.set(workspace, site);
    return site;
  }

  waitsOf({ workspace, operation }: Waiter): Waits {
    const site = this.siteOf(workspace);
    const { threads } = site.store.operations.load(operation);
    return {
      inLine: aheadOf(site.store, operation).map((id) => waiterIn(site, id)),
      served: [...threads.values()].flatMap(({ id, state, border }) =>
        border?.side === "out" && state === "open" ? this.#serving(border.workspace, id) : [],
      ),
    };
  }

  /** A commission that has not arrived yet will have its own check when it does. */
  #serving(workspace: string, thread: string): Waiter[] {
    try {
      const there = this.siteOf(workspace);
      return there.store.operations.ofThread(thread) === thread ? [waiterIn(there, thread)] : [];
    } catch (error) {
      if (error instanceof TroupeError) return [];
      throw error;
    }
  }

  close(): void {
    for (const site of this.#opened.values()) site.close();
  }
}

function waiterIn(site: Site, operation: string): Waiter {
  const { chain } = site.store.operations.load(operation).operation;
  return { workspace: nameOf(site), operation, chain };
}
