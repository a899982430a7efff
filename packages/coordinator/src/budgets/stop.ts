import { formatAmount, formatUsd, TroupeError } from "@troupe/core";
import { priceOf, reportsTokens, runtimeKind, speaksAcp } from "@troupe/declarations";
import type { Catalogue } from "../catalogue/catalogue.js";
import { modelOf } from "../catalogue/terms.js";
import type { Draft } from "../decision/draft.js";
import { accountOf, type Unit } from "../state/accounts.js";
import { sessionOf } from "../state/queries.js";
import type { Cause, Session, State } from "../state/state.js";
import { hasOwnBudget, isReached, type Limit, limitsOver, UNITS } from "./limits.js";

const UNENFORCEABLE = "budget_unenforceable";

/** The reason why a budget blocks further requests from these sessions, if one does. */
export function budgetStop(
  state: State,
  catalogue: Catalogue,
  sessions: readonly Session[],
): Cause | undefined {
  const root = state.operation.id;
  for (const session of sessions) {
    const fault = whyUncountable(state, catalogue, session);
    if (!fault) continue;
    const remedy = `An operation keeps the declarations it began with, so put that right, run \`nxc withdraw --thread ${root}\` and send again.`;
    return { code: UNENFORCEABLE, msg: `${fault} ${remedy}` };
  }
  const reached = sessions.flatMap((it) => limitsOver(state, catalogue, it)).filter(isReached);
  return reached.length > 0 ? { code: "budget_reached", msg: explain(root, reached) } : undefined;
}

/** Refuses work whose spending a budget could not count. Refusing at `send` lets the sender choose another way. */
export function refuseUncountable({ facts, state, context }: Draft): void {
  for (const fact of facts) {
    if (fact.type !== "session-opened") continue;
    const fault = whyUncountable(state, context.catalogue, sessionOf(state, fact.session));
    if (fault) throw new TroupeError("refused", UNENFORCEABLE, `${fault} Nothing was sent.`);
  }
}

function whyUncountable(state: State, catalogue: Catalogue, session: Session): string | undefined {
  // The user did not ask for the default budget, so it counts what it can and never refuses uncountable work.
  const isAsked = catalogue.settings.budget || state.operation.contract?.budget;
  if (!isAsked && !hasOwnBudget(catalogue, session)) return undefined;
  const limits = limitsOver(state, catalogue, session).filter(
    ({ holder }) => isAsked || holder.kind !== "operation",
  );
  const [any] = limits;
  if (!any) return undefined;
  const short = limits.find(({ holder, unit }) =>
    accountOf(state, holder).uncounted?.includes(unit),
  );
  if (short) {
    const [unit, what] =
      short.unit === "usd" ? ["dollars", "its cost"] : ["tokens", "all of its tokens"];
    return `The budget of ${short.name} is in ${unit}, but an ACP agent under it did not report ${what}.`;
  }
  const persona = catalogue.persona(session.persona);
  if (persona && !reportsTokens(persona) && !speaksAcp(persona, catalogue.settings)) {
    return `There is a budget for ${any.name}, but ${persona.handle} runs on the ${runtimeKind(persona)} runtime "${persona.runtime}", which reports no tokens.`;
  }
  const inUsd = limits.find(({ unit }) => unit === "usd");
  const unpriced = inUsd && whyUnpriced(state, catalogue, session);
  return unpriced && `The budget of ${inUsd.name} is in dollars, but ${unpriced}.`;
}

/** An explanation if the session's model reports tokens but has no known price, and otherwise undefined. */
export function whyUnpriced(
  state: State,
  catalogue: Catalogue,
  session: Session,
): string | undefined {
  if (!reportsTokens(catalogue.persona(session.persona) ?? {})) return undefined;
  const model = modelOf(catalogue, state, session);
  if (priceOf(catalogue.settings, model)) return undefined;
  return `${session.persona} uses ${model}, which has no entry under "prices" in nxs.yaml`;
}

/** Names the budget that has spent most in each unit, since one flag value must raise all of that unit's budgets. */
function explain(root: string, reached: Limit[]): string {
  const largest = UNITS.flatMap((unit) => {
    const ofUnit = reached.filter((limit) => limit.unit === unit);
    return ofUnit.sort((a, b) => b.spent - a.spent).slice(0, 1);
  });
  const facts = largest.map(
    ({ name, unit, spent, allowed }) =>
      `The budget of ${name} is ${amount(unit, allowed)}, and it has spent ${amount(unit, spent)}.`,
  );
  const flags = largest.map((limit) => `--budget-${limit.unit} ${asMuchAgain(limit)}`);
  return `${facts.join(" ")} To go on, raise it: \`nxc resume --thread ${root} ${flags.join(" ")}\`.`;
}

/** The amount spent plus the declared budget. Dollars are rounded up to the cent. */
function asMuchAgain({ unit, spent, declared }: Limit): number {
  const sum = spent + declared;
  return unit === "tokens" ? sum : Math.ceil(Math.round(sum * 1e9) / 1e7) / 100;
}

export function amount(unit: Unit, value: number): string {
  return unit === "usd" ? formatUsd(value) : `${formatAmount(value)} tokens`;
}
