import type { Budget } from "@troupe/declarations";
import { roundOf } from "./members.js";
import { pathToRoot, sessionOf, threadOf } from "./queries.js";
import type { Account, Session, State } from "./state.js";

export type Unit = keyof Budget;

/** Whose account it is. For a round, `id` is the channel's thread, and means the newest round in that thread. */
export interface Holder {
  kind: "operation" | "round" | "session";
  id: string;
}

/** The model that was requested, even if another answered, and the request's cost in the unit of `Account`. */
export interface Bill {
  model: string;
  cost: number | null;
}

const UNUSED: Account = { tokens: 0, cost: 0, raised: {} };

/** Whose accounts a session's requests go to, outermost first. */
export function holdersOf(state: State, session: Session): Holder[] {
  const path = pathToRoot(state, threadOf(state, session.thread));
  const rounds = path.filter(({ round }, index) => {
    // A session left over from an earlier round is not charged to the new round.
    const member = path[index - 1]?.member;
    return round !== null && (!member || member.round === round.number);
  });
  return [
    { kind: "operation", id: state.operation.id },
    ...rounds.reverse().map(({ id }): Holder => ({ kind: "round", id })),
    { kind: "session", id: session.id },
  ];
}

export function accountOf(state: State, { kind, id }: Holder): Account {
  switch (kind) {
    case "operation":
      return state.operation.account ?? UNUSED;
    case "round":
      return roundOf(threadOf(state, id)).account ?? UNUSED;
    case "session":
      return sessionOf(state, id).account ?? UNUSED;
  }
}

/** A sum with an unknown part is unknown. */
export function addCosts(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

export function inDollars(cost: number | null): number | null {
  return cost === null ? null : cost / 1e9;
}
