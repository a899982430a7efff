import { RecordMap } from "./record-map.js";
import type { Approval, InboxItem, Session, State, Thread } from "./state.js";

// Code that runs for every command starts from these cached queries, so that it never walks through finished
// work or through all the members of a round.

export const busySessions = RecordMap.where<Session>(({ phase }) => phase !== "idle");
const threadsByParent = RecordMap.groupedBy<Thread>(({ parent }) => parent);
const isOpenCommission = ({ state, opener }: Thread) =>
  state === "open" && opener.kind === "session";
const openCommissions = RecordMap.where(isOpenCommission);
const firstOpenCommission = RecordMap.firstWhere(isOpenCommission);
const interrupted = RecordMap.where<Session>(({ phase }) => phase === "interrupted");
const escalatedThreads = RecordMap.where<Thread>(
  ({ escalated, opener }) => escalated && opener.kind === "session",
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
  return threadsByParent(state.threads, id);
}

/** The thread and all that hang under it, each after its parent. */
export function treeOf(state: State, top: Thread): Thread[] {
  const tree = [top];
  for (const thread of tree) for (const child of childrenOf(state, thread)) tree.push(child);
  return tree;
}

/** The thread and those above it, nearest first. */
export function pathToRoot(state: State, thread: Thread): Thread[] {
  return thread.parent === null
    ? [thread]
    : [thread, ...pathToRoot(state, threadOf(state, thread.parent))];
}

/** The sessions that serve these threads now, and are not idle. */
export function busySessionsIn(state: State, threads: readonly Thread[]): Session[] {
  const ids = new Set(threads.map(({ id }) => id));
  return busySessions(state.sessions).filter(({ thread }) => ids.has(thread));
}

/** Whether the session stays asleep whatever arrives in its inbox. */
export function cannotBeWoken(state: State, session: Session): boolean {
  return session.phase === "interrupted" || threadOf(state, session.thread).state !== "open";
}

const hasMail = ({ phase, inbox }: Session) => phase === "idle" && inbox.length > 0;
const withMail = RecordMap.where(hasMail);
const sharedWithMail = RecordMap.where<Session>((it) => hasMail(it) && it.role !== "exclusive");

/** A session that owes nothing is left asleep: what arrived is delivered when its opener writes. */
export function sessionsToWake(state: State, { exclusive = true } = {}): Session[] {
  const sessions = (exclusive ? withMail : sharedWithMail)(state.sessions);
  return sessions.filter(
    (session) => !cannotBeWoken(state, session) && !awaitsMore(state, session),
  );
}

/** Answers are delivered together, once the last has come. Anything else wakes a session at once. */
function awaitsMore(state: State, session: Session): boolean {
  return (
    session.inbox.every(canWait) &&
    firstOpenCommission(state.threads, (thread) => isOpenedBy(thread, session)) !== undefined
  );
}

const canWait = (item: InboxItem): boolean =>
  item.kind === "answer" || (item.kind === "steering" && !item.wakes);

export function isOpenedBy({ opener }: Thread, session: Session): boolean {
  return opener.kind === "session" && opener.session === session.id;
}

/** The session's commissions that have come back to it with a question. */
export function questionsTo(state: State, session: Session): Thread[] {
  return escalatedThreads(state.threads).filter((thread) => isOpenedBy(thread, session));
}

/** A commission is outstanding until its answer has been delivered, not merely posted. */
export function outstandingOf(state: State, session: Session): Thread[] {
  const unread = session.inbox.flatMap((it) =>
    "thread" in it ? [threadOf(state, it.thread)] : [],
  );
  const threads = [...unread, ...openCommissions(state.threads)];
  return [...new Set(threads.filter((thread) => isOpenedBy(thread, session)))];
}

export function hasUnreadRequest(session: Session): boolean {
  return session.inbox.some(({ kind }) => kind === "request" || kind === "steering");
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

export const NEEDS_APPROVAL = "needs_approval";

export function interruptedSessions(state: State): Session[] {
  return interrupted(state.sessions).filter(({ cause }) => cause?.code !== NEEDS_APPROVAL);
}

/** Sessions that are paused, like interrupted ones, until a person decides on their held call. */
export function awaitingApproval(state: State): (Session & { approval: Approval })[] {
  return interrupted(state.sessions).filter(
    (session): session is Session & { approval: Approval } =>
      session.cause?.code === NEEDS_APPROVAL,
  );
}
