/** An operation, in whichever workspace it runs. */
export interface Waiter {
  workspace: string;
  operation: string;
  chain: { id: string; startedAt: number };
}

export interface Waits {
  /** The operations of other chains that get the working copy first. */
  inLine: Waiter[];
  /** The operations that serve its open commissions in other workspaces. */
  served: Waiter[];
}

/**
 * If `start` is in a deadlock, the operation to reject: of those in the cycle that wait for a working copy,
 * the one whose chain is youngest. Every workspace that sees the cycle picks the same one.
 */
export function youngestOnCircle(start: Waiter, waitsOf: (waiter: Waiter) => Waits) {
  const seen = new Set<string>();

  /** The operations that wait for a working copy on a path from `waiter` back to `start`. Undefined if no path. */
  function wayBack(waiter: Waiter): Waiter[] | undefined {
    const { inLine, served } = waitsOf(waiter);
    for (const next of waiter === start ? inLine : [...inLine, ...served]) {
      if (seen.has(keyOf(next))) continue;
      seen.add(keyOf(next));
      const rest = keyOf(next) === keyOf(start) ? [] : wayBack(next);
      if (rest) return inLine.includes(next) ? [waiter, ...rest] : rest;
    }
    return undefined;
  }
  return wayBack(start)?.sort(byAge).at(-1);
}

export const keyOf = ({ workspace, operation }: Waiter): string => `${workspace} ${operation}`;

function byAge({ chain: a }: Waiter, { chain: b }: Waiter): number {
  return a.startedAt - b.startedAt || (a.id < b.id ? -1 : 1);
}
