import type { Operation } from "@troupe/coordinator";
import type { Store } from "./site.js";

/**
 * The line for the working copy: first those that hold it, then those that wait, as they came. Only
 * operations of one chain hold it together, when that chain has come back from another workspace.
 */
function lineOf(store: Store): Operation[] {
  const line = store.leases.line().map((id) => store.operations.load(id).operation);
  const holds = ({ lease }: Operation) => lease === "held";
  return [...line.filter(holds), ...line.filter((operation) => !holds(operation))];
}

/** `chain` is undefined for a chain that only now begins. */
export function isWorkingCopyFree(store: Store, chain: string | undefined): boolean {
  const [first] = lineOf(store);
  return !first || first.chain.id === chain;
}

/** The operations that wait although it is their chain's turn. */
export function dueForWorkingCopy(store: Store): string[] {
  const line = lineOf(store);
  return line
    .filter(({ chain, lease }) => lease === "wanted" && chain.id === line[0]?.chain.id)
    .map(({ id }) => id);
}

/** The operations that must be done with the working copy before this one gets it. */
export function aheadOf(store: Store, operation: string): string[] {
  const { lease, chain } = store.operations.load(operation).operation;
  if (lease !== "wanted") return [];
  const chains = (line: Operation[]) => line.map(({ chain }) => chain.id);
  const line = lineOf(store);
  const earlier = new Set(chains(line).slice(0, Math.max(0, chains(line).indexOf(chain.id))));
  return line.filter(({ chain }) => earlier.has(chain.id)).map(({ id }) => id);
}
