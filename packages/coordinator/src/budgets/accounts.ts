import { tokensIn, type Usage } from "@troupe/core";
import { lineOf, sessionOf, threadOf } from "../queries.js";
import { withOperation, withSession, withThread } from "../records.js";
import { roundOf } from "../rounds/seats.js";
import type { Session, State } from "../state.js";
import type { Account, Bill, BudgetRaised, Holder } from "./types.js";

const UNUSED: Account = { tokens: 0, cost: 0, raised: {} };

/** Whose accounts a session's requests go to, outermost first. */
export function holdersOf(state: State, session: Session): Holder[] {
  const line = lineOf(state, threadOf(state, session.thread));
  const rounds = line.filter(({ round }, index) => {
    // What is left of an earlier round is not charged to the new one.
    const seat = line[index - 1]?.seat;
    return round !== null && (!seat || seat.round === round.number);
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

function withAccount(state: State, holder: Holder, change: (old: Account) => Partial<Account>) {
  const old = accountOf(state, holder);
  const account = { ...old, ...change(old) };
  switch (holder.kind) {
    case "operation":
      return withOperation(state, { account });
    case "round":
      return withThread(state, holder.id, (thread) => ({ round: { ...roundOf(thread), account } }));
    case "session":
      return withSession(state, holder.id, () => ({ account }));
  }
}

export function afterRequestBilled(
  state: State,
  { session, usage, bill }: { session: string; usage: Usage; bill?: Bill },
): State {
  const charge = ({ tokens, cost }: Account) => ({
    tokens: tokens + tokensIn(usage),
    cost: addCosts(cost, bill?.cost ?? null),
  });
  const holders = holdersOf(state, sessionOf(state, session));
  return holders.reduce((next, holder) => withAccount(next, holder, charge), state);
}

export function afterRaise(state: State, { holder, to }: BudgetRaised): State {
  let next = withAccount(state, holder, ({ raised }) => ({ raised: { ...raised, ...to } }));
  for (const { id, phase, turn } of state.sessions.values()) {
    if (phase === "running") next = withSession(next, id, () => ({ raisedInTurn: turn }));
  }
  return next;
}

/** A sum with an unknown part is unknown. */
export function addCosts(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

export function inDollars(cost: number | null): number | null {
  return cost === null ? null : cost / 1e9;
}
