import { RecordMap } from "./record-map.js";
import type { Session, State, Thread } from "./state.js";

// What runs for every command starts from these, so that it never walks through finished work.
export const openThreads = RecordMap.where<Thread>(({ state }) => state === "open");
export const busySessions = RecordMap.where<Session>(({ phase }) => phase !== "idle");
const escalatedThreads = RecordMap.where<Thread>(({ escalated }) => escalated);
const sessionsWithMail = RecordMap.where<Session>(
  ({ phase, inbox }) => phase === "idle" && inbox.length > 0,
);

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

export function childrenOf(state: State, { id }: Thread): Thread[] {
  return state.threads.values().filter(({ parent }) => parent === id);
}

/** The thread and all that hang under it. A parent is always opened before its children. */
export function treeOf(state: State, top: Thread): Thread[] {
  const tree = new Map([[top.id, top]]);
  for (const thread of state.threads.values()) {
    if (thread.parent !== null && tree.has(thread.parent)) tree.set(thread.id, thread);
  }
  return [...tree.values()];
}

/** The thread and those above it, nearest first. */
export function lineOf(state: State, thread: Thread): Thread[] {
  return thread.parent === null
    ? [thread]
    : [thread, ...lineOf(state, threadOf(state, thread.parent))];
}

/** The sessions that serve these threads now. */
export function sessionsServing(state: State, threads: readonly Thread[]): Session[] {
  const ids = new Set(threads.map(({ id }) => id));
  return state.sessions.values().filter(({ thread }) => ids.has(thread));
}

/** Whether nothing that arrives for the session will wake it. */
export function isAway(state: State, session: Session): boolean {
  return session.phase === "interrupted" || threadOf(state, session.thread).state !== "open";
}

/** A session that owes nothing is left asleep: what arrived is delivered when its opener writes. */
export function wakefulSessions(state: State): Session[] {
  return sessionsWithMail(state.sessions).filter((session) => !isAway(state, session));
}

export function isOpenedBy({ opener }: Thread, session: Session): boolean {
  return opener.kind === "session" && opener.session === session.id;
}

/** The session's commissions that have come back to it with a question. */
export function questionsTo(state: State, session: Session): Thread[] {
  return escalatedThreads(state.threads).filter((thread) => isOpenedBy(thread, session));
}

/** A commission is outstanding until its answer has been delivered, not merely posted. */
export function outstandingOf(state: State, session: Session): Thread[] {
  const held = session.inbox.flatMap((it) => ("thread" in it ? [threadOf(state, it.thread)] : []));
  const threads = [...held, ...openThreads(state.threads)];
  return [...new Set(threads.filter((thread) => isOpenedBy(thread, session)))];
}

export function hasUnreadRequest(session: Session): boolean {
  return session.inbox.some((held) => held.kind === "request");
}

/** Whether the session has read a request that it has not answered. */
export function owesAnswer(state: State, session: Session): boolean {
  const open = threadOf(state, session.thread).state === "open";
  return open && !session.replied && session.phase !== "stopping";
}

export function needsDecision(state: State): boolean {
  const { escalated, opener } = rootOf(state);
  return escalated && opener.kind === "person";
}

export function interruptedSessions(state: State): Session[] {
  return busySessions(state.sessions).filter(({ phase }) => phase === "interrupted");
}
