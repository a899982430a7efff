import { timeText } from "@troupe/core";
import type { Budget } from "@troupe/declarations";
import type { Cause } from "../state/state.js";
import { UNITS } from "./limits.js";
import { amount } from "./stop.js";

export const DAY_MS = 24 * 60 * 60_000;

/** `cost` is in billionths of a dollar. */
interface Sum {
  tokens: number;
  cost: number;
}

/** What a workspace has spent in the last 24 hours. */
interface Day extends Sum {
  /** Oldest first. Each was spent before its `end`. */
  parts(): Iterable<Sum & { end: number }>;
}

/** If the daily budget is used up, the reason to refuse requests, which says when they are allowed again. */
export function dailyBudgetReached(budget: Budget, day: Day): Cause | undefined {
  const spentIn = ({ tokens, cost }: Sum) => ({ tokens, usd: cost / 1e9 });
  const reachedBy = (sum: Sum) =>
    UNITS.find((unit) => spentIn(sum)[unit] >= (budget[unit] ?? Number.POSITIVE_INFINITY));
  const unit = reachedBy(day);
  if (!unit) return undefined;
  const left = { tokens: day.tokens, cost: day.cost };
  let roomAt = 0;
  for (const { end, tokens, cost } of day.parts()) {
    left.tokens -= tokens;
    left.cost -= cost;
    roomAt = end + DAY_MS;
    if (!reachedBy(left)) break;
  }
  const [allowed, spent] = [budget, spentIn(day)].map((it) => amount(unit, it[unit] ?? 0));
  return {
    code: "daily_budget_reached",
    msg: `The daily budget is ${allowed}, and the workspace has spent ${spent} in the last 24 hours. There is room again at ${timeText(roomAt)}, or once you raise daily_budget in nxs.yaml.`,
  };
}
