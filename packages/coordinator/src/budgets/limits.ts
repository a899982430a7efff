import type { Budget } from "@troupe/declarations";
import type { Catalogue } from "../draft.js";
import { sessionOf, threadOf } from "../queries.js";
import type { Session, State } from "../state.js";
import { accountOf, holdersOf, inDollars } from "./accounts.js";
import type { Holder, Unit } from "./types.js";

export const UNITS: readonly Unit[] = ["tokens", "usd"];

/** One half of a budget, and how much of it is gone. */
export interface Limit {
  holder: Holder;
  /** Such as "the operation". */
  name: string;
  unit: Unit;
  declared: number;
  allowed: number;
  spent: number;
}

/** Every limit that binds a session's requests, outermost first. */
export function limitsOver(state: State, catalogue: Catalogue, session: Session): Limit[] {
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
    case "operation":
      return { name: "the operation", budget: catalogue.settings.budget };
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
