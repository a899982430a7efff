import { onceEach } from "@troupe/core";
import { type Budget, costOf, priceOf, runtimeKind } from "@troupe/declarations";
import type { Catalogue } from "../catalogue/catalogue.js";
import { modelOf } from "../catalogue/terms.js";
import type { RecordUsage } from "../decision/commands.js";
import type { Draft } from "../decision/draft.js";
import {
  accountOf,
  type Bill,
  type Holder,
  holdersOf,
  inDollars,
  type Unit,
} from "../state/accounts.js";
import { sessionOf, threadOf } from "../state/queries.js";
import type { Session, State } from "../state/state.js";

export const UNITS: readonly Unit[] = ["tokens", "usd"];

/** A budget's limit in one unit, tokens or dollars, and how much of it is spent. */
export interface Limit {
  holder: Holder;
  /** Such as "the operation". */
  name: string;
  unit: Unit;
  declared: number;
  allowed: number;
  spent: number;
}

const hasRoundBudget = onceEach(({ channels }: Catalogue) => channels.some(({ budget }) => budget));

/** Whether a budget below the operation's may bind the session. */
export function hasOwnBudget(catalogue: Catalogue, { persona }: Session): boolean {
  return hasRoundBudget(catalogue) || catalogue.persona(persona)?.budget !== undefined;
}

/** Every limit that binds a session's requests, outermost first. */
export function limitsOver(state: State, catalogue: Catalogue, session: Session): Limit[] {
  if (!hasOwnBudget(catalogue, session))
    return limitsOf(state, catalogue, { kind: "operation", id: state.operation.id });
  return holdersOf(state, session).flatMap((holder) => limitsOf(state, catalogue, holder));
}

export function limitsOf(state: State, catalogue: Catalogue, holder: Holder): Limit[] {
  const { name, budget } = declaredFor(state, catalogue, holder);
  const { tokens, cost, raised } = accountOf(state, holder);
  const spent = { tokens, usd: inDollars(cost) ?? 0 };
  return UNITS.flatMap((unit) => {
    const declared = budget?.[unit];
    if (declared === undefined) return [];
    return { holder, name, unit, declared, allowed: raised[unit] ?? declared, spent: spent[unit] };
  });
}

export const isReached = ({ spent, allowed }: Limit): boolean => spent >= allowed;

function declaredFor(
  state: State,
  catalogue: Catalogue,
  { kind, id }: Holder,
): { name: string; budget: Budget | undefined } {
  switch (kind) {
    case "operation": {
      const { budget, defaultBudget } = catalogue.settings;
      const asked = state.operation.contract?.budget;
      return { name: "the operation", budget: { ...(budget ?? defaultBudget), ...asked } };
    }
    case "round": {
      const { to } = threadOf(state, id);
      return { name: `this round of ${to}`, budget: catalogue.channel(to)?.budget };
    }
    case "session": {
      const { persona } = sessionOf(state, id);
      return { name: `this session of ${persona}`, budget: catalogue.persona(persona)?.budget };
    }
  }
}

/** Priced by the model that was requested, because the response may name a dated version of it. */
export function billFor(
  { state, context: { catalogue } }: Draft,
  { session, usage, reported }: RecordUsage,
): Bill | undefined {
  const asker = sessionOf(state, session);
  const { runtime } = (asker.role !== "summary" && catalogue.persona(asker.persona)) || {};
  const kind = runtimeKind({ runtime });
  // Troupe cannot see an app's model requests, if it makes any. Only its actions are recorded, and they have no bill.
  if (kind === "app") return undefined;
  // Troupe cannot tell which models a command runtime used, so its runs are billed under the runtime's name.
  if (runtime && kind === "command") {
    const isKnown = reported && !reported.uncounted.includes("usd");
    return { model: runtime, cost: isKnown ? Math.round(reported.usd * 1e9) : null };
  }
  const model = modelOf(catalogue, state, asker);
  const price = priceOf(catalogue.settings, model);
  return { model, cost: price ? costOf(price, usage) : null };
}
