import { addUsage, NO_USAGE } from "@troupe/core";
import type { Fact } from "./events.js";
import { hasUnreadRequest, sessionOf, threadOf } from "./queries.js";
import type { Message, Operation, Session, State, Thread } from "./state.js";

/** The state after one more fact. An operation's state is its facts folded through this, in order. */
export function evolve(state: State | undefined, fact: Fact, at: number): State {
  if (fact.type === "operation-opened") {
    const { id, catalogue } = fact;
    const operation = { id, catalogue, open: true, openedAt: at, usage: NO_USAGE };
    return { operation, threads: new Map(), sessions: new Map() };
  }
  if (!state) throw new Error(`${fact.type} came before its operation was opened`);

  switch (fact.type) {
    case "operation-ended":
      return withOperation(state, { open: false });
    case "operation-reopened":
      return withOperation(state, { open: true });
    case "thread-opened":
      return putThread(state, { ...fact.thread, ...UNANSWERED, openedAt: at, since: at });
    case "message-posted":
      return fact.message.kind === "request"
        ? afterRequest(state, fact.message, at)
        : afterAnswer(state, fact.message, at);
    case "session-opened":
      return putSession(state, {
        id: fact.session,
        persona: fact.persona,
        thread: fact.thread,
        phase: "idle",
        since: at,
        turn: 0,
        inbox: [],
        replied: false,
        reminded: false,
        requests: 0,
        usage: NO_USAGE,
        cause: null,
      });
    case "session-reminded":
      return withSession(state, fact.session, ({ inbox }) => ({
        inbox: [...inbox, { kind: "reminder" }],
      }));
    case "turn-queued":
      return withSession(state, fact.session, ({ turn }) => ({
        phase: "queued",
        since: at,
        turn: turn + 1,
        cause: null,
      }));
    case "turn-started":
      return withSession(state, fact.session, ({ inbox, reminded }) => ({
        phase: "running",
        since: at,
        inbox: [],
        replied: false,
        reminded: inbox.length === 0 ? reminded : inbox.every((held) => held.kind === "reminder"),
      }));
    case "model-answered":
      return withSession(
        withOperation(state, { usage: addUsage(state.operation.usage, fact.usage) }),
        fact.session,
        ({ requests, usage }) => ({ requests: requests + 1, usage: addUsage(usage, fact.usage) }),
      );
    case "turn-ended":
      return withSession(state, fact.session, () => ({ phase: "idle", since: at }));
    case "turn-interrupted":
      return withSession(state, fact.session, () => ({
        phase: "interrupted",
        since: at,
        cause: fact.cause,
      }));
  }
}

const UNANSWERED = { state: "open", answer: null, escalated: false, substituted: false } as const;

function afterRequest(state: State, message: Message, at: number): State {
  const thread = threadOf(state, message.thread);
  return hold(putThread(state, { ...thread, ...UNANSWERED, since: at }), thread.session, message);
}

function afterAnswer(state: State, message: Message, at: number): State {
  const thread = threadOf(state, message.thread);
  let next = withSession(state, thread.session, () => ({ replied: true, requests: 0 }));
  // An answer cannot settle a request that its writer has not read: the thread then stays open.
  if (!hasUnreadRequest(sessionOf(state, thread.session))) {
    next = putThread(next, {
      ...thread,
      state: "answered",
      since: at,
      answer: message.id,
      escalated: message.kind === "escalation",
      substituted: message.substituted,
    });
  }
  return thread.opener.kind === "session" ? hold(next, thread.opener.session, message) : next;
}

function hold(state: State, session: string, { kind, thread, id }: Message): State {
  return withSession(state, session, ({ inbox }) => ({
    inbox: [...inbox, { kind, thread, message: id }],
  }));
}

function withOperation(state: State, change: Partial<Operation>): State {
  return { ...state, operation: { ...state.operation, ...change } };
}

function withSession(state: State, id: string, change: (old: Session) => Partial<Session>): State {
  const old = sessionOf(state, id);
  return putSession(state, { ...old, ...change(old) });
}

function putSession(state: State, session: Session): State {
  return { ...state, sessions: new Map(state.sessions).set(session.id, session) };
}

function putThread(state: State, thread: Thread): State {
  return { ...state, threads: new Map(state.threads).set(thread.id, thread) };
}
