import { NO_USAGE } from "@troupe/core";
import { accountOf, type Holder } from "../state/accounts.js";
import { roundOf } from "../state/members.js";
import { sessionOf, threadOf } from "../state/queries.js";
import type { Account, InboxItem, Operation, Session, State, Thread } from "../state/state.js";

export function withOperation(
  { operation, threads, sessions }: State,
  change: Partial<Operation>,
): State {
  return { operation: Object.assign({}, operation, change), threads, sessions };
}

export function withThread(state: State, id: string, change: (old: Thread) => Partial<Thread>) {
  const old = threadOf(state, id);
  return putThread(state, { ...old, ...change(old) });
}

export function withSession(state: State, id: string, change: (old: Session) => Partial<Session>) {
  const old = sessionOf(state, id);
  return putSession(state, { ...old, ...change(old) });
}

export function putThread({ operation, threads, sessions }: State, thread: Thread): State {
  return { operation, threads: threads.with(thread), sessions };
}

export function putSession({ operation, threads, sessions }: State, session: Session): State {
  return { operation, threads, sessions: sessions.with(session) };
}

export function putInInbox(state: State, session: string, item: InboxItem): State {
  return withSession(state, session, ({ inbox }) => ({ inbox: [...inbox, item] }));
}

export function newSession(
  fields: Pick<Session, "id" | "persona" | "thread" | "role" | "inbox" | "since">,
): Session {
  return {
    phase: "idle",
    lastSign: 0,
    turn: 0,
    replied: false,
    reminded: false,
    requests: 0,
    usage: NO_USAGE,
    cause: null,
    rulesDue: [],
    readings: [],
    ...fields,
  };
}

export function withAccount(
  state: State,
  holder: Holder,
  change: (old: Account) => Partial<Account>,
) {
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
