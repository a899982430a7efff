import type { Session, State, Thread } from "./state.js";

export function threadOf(state: State, id: string): Thread {
  return found(state.threads.get(id), id);
}

export function sessionOf(state: State, id: string): Session {
  return found(state.sessions.get(id), id);
}

function found<T>(record: T | undefined, id: string): T {
  if (record === undefined) throw new Error(`${id} is not part of this operation`);
  return record;
}

export function rootOf(state: State): Thread {
  return threadOf(state, state.operation.id);
}

/** The threads that a session opened. */
export function commissionsOf(state: State, session: Session): Thread[] {
  return [...state.threads.values()].filter(
    ({ opener }) => opener.kind === "session" && opener.session === session.id,
  );
}

/** A commission is outstanding until its answer has been delivered, not merely posted. */
export function outstandingOf(state: State, session: Session): Thread[] {
  const held = new Set(session.inbox.flatMap((item) => ("thread" in item ? [item.thread] : [])));
  return commissionsOf(state, session).filter(
    (thread) => thread.state === "open" || held.has(thread.id),
  );
}

export function hasUnreadRequest(session: Session): boolean {
  return session.inbox.some((held) => held.kind === "request");
}

/** Whether the session has read a request that it has not answered. */
export function owesAnswer(state: State, session: Session): boolean {
  return threadOf(state, session.thread).state === "open" && !session.replied;
}

export function needsDecision(state: State): boolean {
  return rootOf(state).escalated;
}

export function interruptedSessions(state: State): Session[] {
  return [...state.sessions.values()].filter((session) => session.phase === "interrupted");
}
