import type { SimulatedSite } from "./site.js";

export interface RunningTurn {
  site: SimulatedSite;
  session: string;
}

/** A turn's signal is all that its model client and its shell are both given. */
export const runningTurns = new WeakMap<AbortSignal, RunningTurn>();
