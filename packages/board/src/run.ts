import { formatAmount, formatUsd } from "@troupe/core";

/** Works through the board's ready items, an operation for each. */
export interface Run extends RunTerms {
  id: string;
  open: boolean;
  /** The operations that occupy one of its `parallel` places. */
  active: string[];
  taken: number;
  failuresInARow: number;
  /** Why it starts nothing more. */
  stopped: { code: string; msg: string } | null;
}

export interface RunTerms {
  to: string;
  /** The person in whose name it sends. */
  by: string;
  /** The hash of the declarations that its operations run on. */
  catalogue: string;
  /** The branch that worktrees are cut from. */
  base: string | null;
  parallel: number;
  limit: number | null;
  budget: { tokens?: number | undefined; usd?: number | undefined };
  watch: boolean;
}

export type RunFact =
  | { type: "run-started"; id: string; terms: RunTerms }
  | { type: "item-taken"; item: string; operation: string }
  /** `asking`: the item's operation has a question, so it has neither passed nor failed. */
  | { type: "place-freed"; operation: string; by: "passing" | "failing" | "asking" }
  | { type: "run-stopped"; cause: NonNullable<Run["stopped"]> }
  | { type: "run-ended" };

/** The host carries an open run on. */
export type RunEffect = { kind: "work-board"; key: string };

export const runEffects = ({ id, open }: Run): RunEffect[] =>
  open ? [{ kind: "work-board", key: `run:${id}` }] : [];

const MOST_FAILURES = 3;

export function evolveRun(run: Run | undefined, fact: RunFact): Run {
  if (fact.type === "run-started") {
    return {
      ...fact.terms,
      id: fact.id,
      open: true,
      active: [],
      taken: 0,
      failuresInARow: 0,
      stopped: null,
    };
  }
  if (!run) throw new Error(`${fact.type} came before its run was started`);
  switch (fact.type) {
    case "item-taken":
      return { ...run, active: [...run.active, fact.operation], taken: run.taken + 1 };
    case "place-freed": {
      const failuresInARow = {
        passing: 0,
        failing: run.failuresInARow + 1,
        asking: run.failuresInARow,
      }[fact.by];
      return { ...run, active: run.active.filter((id) => id !== fact.operation), failuresInARow };
    }
    case "run-stopped":
      return { ...run, stopped: run.stopped ?? fact.cause };
    case "run-ended":
      return { ...run, open: false };
  }
}

/** Why the run should start nothing more, if that is new. */
export function reasonToStop(run: Run, spent: Spent): Run["stopped"] {
  if (run.stopped) return null;
  if (run.failuresInARow >= MOST_FAILURES) {
    return {
      code: "too_many_failures",
      msg: `${MOST_FAILURES} items in a row have failed or been interrupted.`,
    };
  }
  return budgetReached(run, spent);
}

interface Spent {
  tokens: number;
  /** Null if some model had no price. */
  usd: number | null;
}

export function budgetReached({ budget }: Run, { tokens, usd }: Spent): Run["stopped"] {
  const reached = (what: string) => ({ code: "run_budget_reached", msg: `The run ${what}.` });
  if (budget.tokens !== undefined && tokens >= budget.tokens) {
    return reached(
      `has spent ${formatAmount(tokens)} tokens of its ${formatAmount(budget.tokens)}`,
    );
  }
  if (budget.usd === undefined) return null;
  if (usd === null)
    return reached("has a budget in dollars, and has asked a model that has no price");
  return usd >= budget.usd
    ? reached(`has spent ${formatUsd(usd)} of its ${formatUsd(budget.usd)}`)
    : null;
}

/** How many more items may start. `finished` counts active operations that are done and only being cleaned up. */
export function freePlaces({ stopped, parallel, active, limit, taken }: Run, finished = 0): number {
  return stopped
    ? 0
    : Math.min(parallel - active.length + finished, (limit ?? Number.POSITIVE_INFINITY) - taken);
}

/** Whether a run that has found nothing to take is over. */
export function isOver(run: Run): boolean {
  return run.active.length === 0 && (!run.watch || freePlaces(run) === 0);
}
