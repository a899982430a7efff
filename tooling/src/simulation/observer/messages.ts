import type { Message } from "@troupe/coordinator";
import { sessionIn, type ThreadRecord } from "./history.js";
import { NONE, notesIn, type Watcher } from "./invariant.js";

/** An acknowledged message is stored exactly once. If it crosses a border, the same holds on the far side. */
export const neverLost: Watcher = ({ history, historyOf }) => {
  const replies = new Set<string>();
  const acknowledged = new Set<string>();

  function* check(note: string) {
    acknowledged.add(note);
    const { length } = history.rows("SELECT 1 FROM messages WHERE body = ?", note);
    if (length !== 1) yield `${note} was acknowledged, and is stored ${length} times`;
  }

  function* checkCrossed({ id, shared, messages }: ThreadRecord) {
    if (!shared) return;
    const far = historyOf(shared.workspace).threads.get(id);
    const isCutOff = shared.closed || far?.shared?.closed;
    for (const { body } of messages.filter(({ from }) => from.kind === "session")) {
      const copies = (all: Message[] = []) => all.filter((copy) => copy.body === body).length;
      const missing = copies(messages) - copies(far?.messages);
      if (missing < 0) yield `${body} crossed the border twice in ${id}`;
      if (missing > 0 && !isCutOff) yield `${body} never crossed the border in ${id}`;
    }
  }

  return {
    acknowledged: check,
    /** The host carries out a plain reply itself, and the call's result is the receipt. */
    written({ entry }) {
      if (entry.kind === "result" && !entry.isError && replies.has(entry.call)) {
        return check(entry.call);
      }
      for (const block of entry.kind === "response" ? entry.blocks : []) {
        if (block.type !== "tool_call") continue;
        if (Object(block.input).command?.startsWith("nxc reply")) replies.add(block.id);
      }
      return NONE;
    },
    *atRest() {
      for (const note of acknowledged) yield* check(note);
      for (const thread of history.threads.values()) yield* checkCrossed(thread);
    },
  };
};

interface Inbox {
  /** The notes that were posted to a session since its last turn began. */
  posted: string[];
  /**
   * `due`: notes that its newest turn has yet to put in the transcript. `unseen`: notes that the model has yet to see.
   */
  due: string[];
  unseen: string[];
}

/** What is posted to a session is in the input of its next turn and of no other, and the model sees it. */
export const deliveredOnce: Watcher = ({ history }) => {
  const inboxes = new Map<string, Inbox>();
  const inboxOf = (session: string) => {
    if (!inboxes.has(session)) inboxes.set(session, { posted: [], due: [], unseen: [] });
    return inboxes.get(session) as Inbox;
  };

  return {
    logged({ fact }) {
      if (fact.type === "turn-started") {
        inboxOf(fact.session).due.push(...inboxOf(fact.session).posted.splice(0));
      }
      if (fact.type !== "message-posted") return NONE;
      const { kind, thread, body } = fact.message;
      const { session, opener } = history.thread(thread);
      const recipient = kind === "request" ? session : sessionIn(opener);
      if (recipient) inboxOf(recipient).posted.push(...notesIn(body));
      return NONE;
    },
    *written({ session, entry }) {
      if (entry.kind !== "input" || !history.session(session).persona) return;
      const { due, unseen } = inboxOf(session);
      for (const note of notesIn(entry.text)) {
        if (due.includes(note)) unseen.push(...due.splice(due.indexOf(note), 1));
        else yield `${session} was given ${note} again, or was given what is not its own`;
      }
    },
    *committed() {
      for (const [session, { due }] of inboxes) {
        if (due.length > 0) yield `a turn of ${session} began without ${due.join(", ")}`;
      }
    },
    *modelAsked(session, conversation) {
      if (conversation === undefined) return;
      const inView = notesIn(conversation);
      for (const note of inboxOf(session).unseen.splice(0)) {
        if (!inView.includes(note)) yield `the model of ${session} never saw ${note}`;
      }
    },
    /** Only a session whose thread was closed by somebody else, or that gave up, leaves something unread. */
    *atRest() {
      for (const [session, { posted }] of inboxes) {
        const { operation, thread } = history.session(session);
        const { messages } = history.thread(thread);
        const unread = messages.some(
          ({ kind, body }) => kind === "request" && posted.includes(body),
        );
        const wasClosed = history.events.some(
          ({ fact }) => fact.type === "thread-closed" && fact.thread === thread,
        );
        // With no worktree to be had, the request goes back to its sender with the reason.
        const wasHandedBack = messages.at(-1)?.body.startsWith("The work has not started");
        if (unread && !wasClosed && !wasHandedBack && !history.operation(operation).open) {
          yield `${operation} ended, and ${session} never read ${posted.join(", ")}`;
        }
      }
    },
  };
};

/** A person's steering reaches each session at work under its thread, and each later member, once. */
export const steeredOnce: Watcher = ({ history }) => {
  const owed: { words: string; session: string; thread: string }[] = [];
  const given = new Set<string>();
  const isUnder = ({ id, parent }: ThreadRecord, top: string): boolean =>
    id === top || (parent !== null && isUnder(history.thread(parent), top));

  return {
    logged({ fact }) {
      if (fact.type === "message-posted" && fact.message.kind === "steering") {
        const { thread: top, body: words } = fact.message;
        for (const thread of history.threads.values()) {
          const { id, open, session } = thread;
          if (open && session && isUnder(thread, top)) owed.push({ words, session, thread: id });
        }
      }
      if (fact.type === "thread-opened" && fact.thread.seat && fact.thread.parent) {
        const { id, session, parent } = fact.thread;
        for (const { kind, body: words } of history.thread(parent).messages)
          if (kind === "steering" && session) owed.push({ words, session, thread: id });
      }
      return NONE;
    },
    *written({ session, entry }) {
      if (entry.kind !== "input") return;
      for (const words of entry.text.match(/steering-\d+(-long-enough-to-quote)?/g) ?? []) {
        if (given.has(`${session} ${words}`)) yield `${session} was given ${words} again`;
        given.add(`${session} ${words}`);
      }
    },
    *atRest() {
      for (const { words, session, thread } of owed) {
        const wasClosed = history.events.some(
          ({ fact }) => fact.type === "thread-closed" && fact.thread === thread,
        );
        const isOpen = history.operation(history.thread(thread).operation).open;
        if (!wasClosed && !isOpen && !given.has(`${session} ${words}`))
          yield `${thread} was answered, and ${session} never read ${words}`;
      }
    },
  };
};
