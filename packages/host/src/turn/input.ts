import { itemsReferredTo } from "@troupe/board";
import type { ChangeSoFar, References } from "@troupe/composer";
import {
  afterCompaction,
  approvalTexts,
  assignment,
  composeDelivery,
  currentTerms,
  reminder,
  steeringText,
  summaryInput,
} from "@troupe/composer";
import type { Thread } from "@troupe/coordinator";
import {
  answersOf,
  bindingsOf,
  cannotBeWoken,
  channelOf,
  commissionOf,
  findPersona,
  type InboxItem,
  outstandingOf,
  pathToRoot,
  type Session,
  type State,
  sessionOf,
  termsOf,
  threadOf,
} from "@troupe/coordinator";
import type { StoredMedia } from "@troupe/models";
import { catalogueOfState, dispatch, menuOf, type Store } from "@troupe/workspace";
import { currentSession, type SessionRef } from "./session.js";
import type { TurnWriter } from "./writer.js";

/** What a starting turn is told, given the session before it started and the state after. */
export function inputFor(
  store: Store,
  session: Session,
  after: State,
  { first, diff }: { first: boolean; diff: ChangeSoFar["diff"] },
): string | undefined {
  const { id, persona, thread: served, inbox, role, replied } = session;
  if (inbox.length === 0) return undefined;
  if (session.approval?.verdict && inbox.some(({ kind }) => kind === "verdict")) {
    const rest = { ...session, inbox: inbox.filter(({ kind }) => kind !== "verdict") };
    const told = approvalTexts.decided(session.approval, session.approval.verdict);
    return [told, inputFor(store, rest, after, { first, diff })].filter(Boolean).join("\n\n");
  }
  const catalogue = catalogueOfState(store, after);
  const thread = threadOf(after, served);
  const { get } = store.messages;
  if (role === "summary") {
    const answers = answersOf(after, thread, channelOf(catalogue, thread.to), get);
    return summaryInput(commissionOf(thread, get), answers);
  }
  const messages = inbox.flatMap((item) => ("message" in item ? [get(item.message)] : []));
  const terms = termsOf(after, catalogue, thread);
  const { contract } = terms;
  const mayRework = terms.mayRework || (thread.hadVerdict === true && !contract);
  if (messages.length === 0) return reminder(served, { mayRework, contract });
  return composeDelivery({
    thread: served,
    first,
    mayRework,
    contract,
    replacesReply:
      replied && (thread.member !== null || inbox.every(({ kind }) => kind === "steering")),
    change: first || beginsStep(session) ? changeOf(after, diff) : undefined,
    references: first ? referencesOf(store, after, thread) : undefined,
    history: inbox.some(({ kind }) => kind === "history")
      ? store.messages.inThread(served).filter(({ id }) => !messages.some((it) => it.id === id))
      : [],
    messages,
    outstanding: outstandingOf(after, sessionOf(after, id)).map(({ id, to }) => ({
      thread: id,
      to,
    })),
    missed: first ? takeMissed(store, persona, after.operation.scope) : [],
    assignment: inbox.some(({ kind }) => kind === "assignment")
      ? assignment(findPersona(catalogue, persona), served, {
          ...terms,
          menu: menuOf(catalogue, bindingsOf(after, catalogue, sessionOf(after, id))),
        })
      : undefined,
  });
}

/** What is attached to a new session's request. Each member of a channel gets what is attached to the channel's. */
export function attachmentsFor(store: Store, state: State, session: Session): StoredMedia[] {
  if (session.role === "summary") return [];
  const asked = pathToRoot(state, threadOf(state, session.thread)).find(({ member }) => !member);
  if (!asked) return [];
  const owner = { operation: state.operation.id, thread: asked.id };
  return store.once(asked.id, () => store.media.attachedTo(owner));
}

/** Whether the session's coming turn is its first in the thread that it serves. */
export const beginsStep = ({ turn, inbox }: Session): boolean =>
  turn === 1 || inbox.some(({ kind }) => kind === "assignment");

function changeOf(
  { operation: { worktree } }: State,
  diff: ChangeSoFar["diff"],
): ChangeSoFar | undefined {
  const { branch, base, snapshot, conflicts = [] } = worktree ?? {};
  return branch && base && snapshot ? { branch, base, ...snapshot, conflicts, diff } : undefined;
}

/** Of two values for one key, the nearer thread's counts. */
function referencesOf({ board }: Store, state: State, thread: Thread): References | undefined {
  const path = pathToRoot(state, thread);
  if (path.every(({ refs }) => Object.keys(refs).length === 0)) return undefined;
  const given = path.map(({ refs }) => refs).reverse();
  const refs = Object.fromEntries(given.flatMap((own) => Object.entries(own)));
  const ids = new Set(given.flatMap((own) => itemsReferredTo(own)));
  return { refs, items: [...ids].flatMap((id) => board.get(id) ?? []) };
}

/** Takes the persona's missed messages, leaving out any whose session has since come back for them. */
function takeMissed(
  store: Store,
  persona: string,
  scope?: string,
): { thread: string; to: string }[] {
  return store.missed.take(persona, scope).flatMap(({ operation, session: id, message }) => {
    const state = store.operations.load(operation);
    const session = sessionOf(state, id);
    const unread = session.inbox.find((item) => "message" in item && item.message === message);
    if (!unread || !("thread" in unread) || !cannotBeWoken(state, session)) return [];
    return [{ thread: unread.thread, to: threadOf(state, unread.thread).to }];
  });
}

/** What a compacted session is told. All but the summary comes from the operation's own record. */
export function restate(
  { storage: { store }, operation, session: id }: SessionRef,
  summary: string,
): string {
  const state = store.operations.load(operation);
  const catalogue = catalogueOfState(store, state);
  const session = sessionOf(state, id);
  const thread = threadOf(state, session.thread);
  const undelivered = new Set(messagesIn(session.inbox));
  return afterCompaction({
    summary,
    requests: store.messages
      .inThread(thread.id)
      .filter((message) => message.kind === "request" && !undelivered.has(message.id)),
    steering: (session.steering ?? []).filter((id) => !undelivered.has(id)).map(store.messages.get),
    outstanding: outstandingOf(state, session).map(({ id, to, subject }) => ({
      thread: id,
      to,
      subject,
    })),
    terms: currentTerms(findPersona(catalogue, session.persona), thread.id, {
      ...termsOf(state, catalogue, thread),
      menu: menuOf(catalogue, bindingsOf(state, catalogue, session)),
    }),
    hadReadRules: session.readings.length > 0,
  });
}

/** Delivers steering messages mid-turn. They leave the inbox in the commit that puts them in the transcript. */
export async function deliverSteering(writer: TurnWriter): Promise<string | undefined> {
  const { storage, operation, session } = writer.ref;
  const waiting = () => {
    const { inbox, phase } = currentSession(writer.ref);
    return phase === "running" ? messagesIn(inbox.filter(({ kind }) => kind === "steering")) : [];
  };
  if (waiting().length === 0) return undefined;
  return writer.queue(() => {
    const messages = waiting();
    if (messages.length === 0) return undefined;
    const text = writer.secrets.mask(steeringText(messages.map(storage.store.messages.get)));
    dispatch(storage, operation, { type: "deliver-steering", session });
    writer.append({ kind: "input", text, messages });
    return text;
  });
}

/** The ids of the messages in an inbox. */
export function messagesIn(inbox: readonly InboxItem[]): string[] {
  return inbox.flatMap((item) => ("message" in item ? [item.message] : []));
}
