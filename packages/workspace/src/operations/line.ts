import type { Store } from "../storage/storage.js";

export type Line = ReturnType<Store["leases"]["places"]>;

/**
 * The line for the working copy: first its holders, then those that wait, in order of arrival. Several
 * operations hold it together only if they belong to one chain, which has come back from another workspace.
 */
export function workingCopyLine(store: Store): Line {
  const line = store.leases.places();
  const holds = ({ lease }: Line[number]) => lease === "held";
  return [...line.filter(holds), ...line.filter((place) => !holds(place))];
}

/** `chain` is undefined for a chain that only now begins. */
export function isWorkingCopyFree(store: Store, chain: string | undefined): boolean {
  const earliest = store.leases.firstPlace();
  const first = earliest?.lease === "held" ? earliest : workingCopyLine(store)[0];
  return !first || first.chain === chain;
}

/** The operations that wait although it is their chain's turn. */
export function dueForWorkingCopy(store: Store): string[] {
  const line = workingCopyLine(store);
  return line
    .filter(({ chain, lease }) => lease === "wanted" && chain === line[0]?.chain)
    .map(({ id }) => id);
}

/**
 * The operations that must finish with the working copy before this one gets it. When asking about many
 * operations, read the line once and pass it as `known`.
 */
export function aheadOf(store: Store, operation: string, known?: Line): string[] {
  const { lease, chain } = store.operations.load(operation).operation;
  if (lease !== "wanted") return [];
  const line = known ?? workingCopyLine(store);
  const chains = line.map(({ chain }) => chain);
  const earlier = new Set(chains.slice(0, Math.max(0, chains.indexOf(chain.id))));
  return line.filter(({ chain }) => earlier.has(chain)).map(({ id }) => id);
}
