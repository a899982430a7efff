import { TroupeError } from "@troupe/core";
import type { Budget } from "@troupe/declarations";
import type { Draft } from "../decision/draft.js";
import type { Unit } from "../state/accounts.js";
import type { Session } from "../state/state.js";
import { isReached, limitsOf, limitsOver, UNITS } from "./limits.js";
import { amount, budgetStop } from "./stop.js";

/** Raises the budgets that stopped these sessions, and refuses if one would stop again at once. */
export function raiseBudgets(draft: Draft, sessions: readonly Session[], wanted: Budget): void {
  checkAmounts(wanted);
  const stopNow = () => budgetStop(draft.state, draft.context.catalogue, sessions);
  const stop = stopNow();
  const idle: string[] = [];
  for (const unit of UNITS) {
    const to = wanted[unit];
    if (to === undefined || raise(draft, sessions, unit, to)) continue;
    idle.push(`No budget here is below ${amount(unit, to)}, so leave --budget-${unit} out.`);
  }
  // A refusal stores no raise, so its message quotes the budgets from before the raise.
  if (stop && stopNow()) {
    const msg = `The work would stop again at once, so nothing was changed. ${stop.msg}`;
    throw new TroupeError("refused", stop.code, msg);
  }
  if (idle.length > 0) throw new TroupeError("conflict", "nothing_to_raise", idle.join(" "));
}

/** Raises this unit's reached limits, or the operation's if none was reached. Returns whether any went up. */
function raise(draft: Draft, sessions: readonly Session[], unit: Unit, to: number): boolean {
  const { state, context } = draft;
  const reached = sessions
    .flatMap((session) => limitsOver(state, context.catalogue, session))
    .filter((limit) => limit.unit === unit && isReached(limit));
  const operation = { kind: "operation", id: state.operation.id } as const;
  const meant = reached.length > 0 ? reached : limitsOf(state, context.catalogue, operation);
  const below = meant.filter((limit) => limit.unit === unit && limit.allowed < to);
  const holders = new Map(below.map(({ holder }) => [`${holder.kind} ${holder.id}`, holder]));
  for (const holder of holders.values()) {
    draft.record({ type: "budget-raised", holder, to: { [unit]: to } });
  }
  return holders.size > 0;
}

export function checkAmounts({ tokens = 1, usd = 1 }: Budget): void {
  const invalid = (msg: string) => new TroupeError("validation", "invalid_budget", msg);
  if (!Number.isSafeInteger(tokens) || tokens < 1) {
    throw invalid(`A budget in tokens is a whole number of 1 or more, not ${tokens}.`);
  }
  if (!Number.isFinite(usd) || usd <= 0) {
    throw invalid(`A budget in dollars is an amount above 0, not ${usd}.`);
  }
}
