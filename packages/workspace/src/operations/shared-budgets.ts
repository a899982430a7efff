import type { Cause, Session, State } from "@troupe/coordinator";
import { DAY_MS, dailyBudgetReached, whyUnpriced } from "@troupe/coordinator";
import { dailyBudgetOf } from "../catalogue/daily-budget.js";
import { catalogueOfState } from "../catalogue/frozen.js";
import type { Storage } from "../storage/storage.js";
import { runBudgetStop } from "./run-items.js";

// The budgets that an operation shares with others. Refresh `dailyBudgetOf` before asking.

/** The reason why the workspace's or a run's budget blocks the session's requests, if one does. */
export function sharedBudgetStop(
  storage: Storage,
  state: State,
  session: Session,
): Cause | undefined {
  return (
    unpricedStop(storage, state, session) ??
    dailyBudgetStop(storage) ??
    runBudgetStop(storage.store, state)
  );
}

export function dailyBudgetStop(storage: Storage): Cause | undefined {
  const { budget, unsure } = dailyBudgetOf(storage);
  if (!budget) return undefined;
  const day = storage.store.spending.recent(storage.clock.now() - DAY_MS);
  const cause = dailyBudgetReached(budget, day);
  if (!cause || !unsure) return cause;
  const why = `That file ${unsure}, so its last daily budget holds. \`daily_budget: none\` lifts it.`;
  return { ...cause, msg: `${cause.msg} ${why}` };
}

/** Missing prices are checked when work is sent, but the daily budget may have been added since. */
function unpricedStop(storage: Storage, state: State, session: Session): Cause | undefined {
  if (!dailyBudgetOf(storage).budget?.usd) return undefined;
  const unpriced = whyUnpriced(state, catalogueOfState(storage.store, state), session);
  if (!unpriced) return undefined;
  return {
    code: "budget_unenforceable",
    msg: `The daily budget is in dollars, but ${unpriced}. An operation keeps the prices it began with, so add one, run \`nxc withdraw --thread ${state.operation.id}\` and send again. Or set daily_budget in tokens, and resume.`,
  };
}
