import { NO_USAGE } from "@troupe/core";
import { withRoundsAbove } from "../state/members.js";
import { busySessions, hasUnreadRequest, sessionOf, threadOf, treeOf } from "../state/queries.js";
import { RecordMap } from "../state/record-map.js";
import type { InboxItem, Message, Session, State, Thread } from "../state/state.js";
import { afterBorderMessage, evolveBorder, newBorder } from "./evolve-border.js";
import { evolveOwner, FIRST_OWNER } from "./evolve-owner.js";
import { evolveRound } from "./evolve-round.js";
import { evolveSession } from "./evolve-session.js";
import { afterWork, evolveWork } from "./evolve-work.js";
import { type Fact, memberOf, type OpenedThread } from "./facts.js";
import {
  putInInbox,
  putThread,
  withAccount,
  withOperation,
  withSession,
  withThread,
} from "./updates.js";

/** The state after one more fact. An operation's state is its facts folded through this, in order. */
export function evolve(state: State | undefined, fact: Fact, at: number): State {
  if (fact.type === "operation-opened") {
    const { id, catalogue, chain = { id, startedAt: at }, contract, scope } = fact;
    const start = { open: true, openedAt: at, usage: NO_USAGE, owner: FIRST_OWNER };
    return {
      operation: {
        id,
        catalogue,
        chain,
        ...start,
        lease: "none",
        lineChecked: false,
        ...(contract && { contract }),
        ...(scope !== undefined && { scope }),
      },
      threads: RecordMap.of<Thread>([]),
      sessions: RecordMap.of<Session>([]),
    };
  }
  if (!state) throw new Error(`${fact.type} came before its operation was opened`);

  switch (fact.type) {
    case "operation-ended":
      return withOperation(state, { open: false, lease: "none" });
    case "operation-reopened":
      return withOperation(state, { open: true });
    case "declarations-renewed":
      return afterRenewal(state, fact.catalogue);
    case "lease-requested":
      return withOperation(state, { lease: "wanted", lineChecked: false });
    case "line-checked":
      return withOperation(state, { lineChecked: true });
    case "lease-granted":
      return withOperation(state, { lease: "held" });
    case "lease-forgone":
      return withOperation(state, { lease: "none" });
    case "thread-opened":
      return putThread(state, newThread(fact.thread, at));
    case "thread-closed":
      return withThread(state, fact.thread, ({ round }) => ({
        ...UNANSWERED,
        state: fact.as,
        since: at,
        rejection: fact.rejection ?? null,
        round: round && { ...round, phase: "over" },
      }));
    case "message-posted": {
      if (fact.message.kind === "steering") return afterSteering(state, fact.message);
      const after = fact.message.kind === "request" ? afterRequest : afterAnswer;
      return afterBorderMessage(after(state, fact.message, at), fact.message);
    }
    case "worktree-requested":
    case "worktree-opened":
    case "worktree-failed":
    case "worktree-resumed":
    case "work-saved":
    case "worktree-closing":
    case "worktree-closed":
    case "check-ran":
    case "landing-allowed":
    case "landing-prepared":
    case "landed":
    case "base-merged":
    case "pull-request-opened":
    case "branch-discarded":
      return evolveWork(state, fact);
    case "turn-ended":
    case "turn-interrupted":
      return afterWork(evolveSession(state, fact, at), { byModel: true });
    case "budget-raised":
      return afterRaise(state, fact);
    case "crossing-received":
    case "crossing-delivered":
    case "border-life-seen":
    case "border-missing":
    case "border-closed":
      return evolveBorder(state, fact);
    case "hand-over-asked":
    case "handed-over":
    case "taken-over":
    case "operation-adopted":
    case "thread-adopted":
    case "order-settled":
      return evolveOwner(state, fact, at);
    default:
      return "session" in fact && fact.type !== "summary-started"
        ? evolveSession(state, fact, at)
        : evolveRound(state, fact, at);
  }
}

const UNANSWERED = {
  state: "open",
  answer: null,
  escalated: false,
  substituted: false,
  needsRework: false,
} as const;

function newThread(opened: OpenedThread, at: number): Thread {
  const { id, parent, depth, opener, to, target, session, subject, refs } = opened;
  const member = memberOf(opened);
  const border = opened.border ? newBorder(opened.border) : null;
  return {
    ...{ id, parent, depth, opener, to, target, session, subject, refs, member, border },
    ...{ ...UNANSWERED, openedAt: at, since: at, rejection: null, round: null, unread: [] },
    ...(opened.job && { job: opened.job }),
  };
}

/** Clears the due rules, since a renewal may have removed them. A rule that still guards a call holds it again. */
function afterRenewal(state: State, catalogue: string): State {
  const renewals = (state.operation.renewals ?? 0) + 1;
  return state.sessions
    .values()
    .filter(({ rulesDue }) => rulesDue.length > 0)
    .reduce(
      (next, { id }) => withSession(next, id, () => ({ rulesDue: [] })),
      withOperation(state, { catalogue, renewals }),
    );
}

function afterRaise(state: State, { holder, to }: Extract<Fact, { type: "budget-raised" }>): State {
  let next = withAccount(state, holder, ({ raised }) => ({ raised: { ...raised, ...to } }));
  for (const { id, phase, turn } of busySessions(state.sessions)) {
    if (phase === "running") next = withSession(next, id, () => ({ raisedInTurn: turn }));
  }
  return next;
}

/** Records the steering message on the rounds under way above and below the thread, for their later steps. */
function afterSteering(state: State, { id, thread: steered }: Message): State {
  const thread = threadOf(state, steered);
  const below = treeOf(state, thread).filter(
    (it) => it.target === "channel" && it.state === "open",
  );
  return [...new Set([...withRoundsAbove(state, thread), ...below])].reduce(
    (next, it) => putThread(next, { ...it, steering: [...(it.steering ?? []), id] }),
    state,
  );
}

function afterRequest(state: State, message: Message, at: number): State {
  const thread = { ...threadOf(state, message.thread), ...UNANSWERED, since: at };
  return thread.session === null
    ? putThread(state, { ...thread, unread: [...thread.unread, message.id] })
    : putInInbox(putThread(state, thread), thread.session, inboxItemOf(message));
}

function afterAnswer(state: State, message: Message, at: number): State {
  const { id, session, unread, opener, job } = threadOf(state, message.thread);
  let next = job ? withThread(state, id, () => ({ unread: [] })) : state;
  if (job?.kind === "run") next = afterWork(next, { byModel: false });
  if (session !== null)
    next = withSession(next, session, () => ({
      replied: true,
      requests: 0,
      ...(sessionOf(state, session).approval && { approval: undefined }),
    }));
  if (message.needsRework) next = withThread(next, id, () => ({ hadVerdict: true }));
  // An answer cannot settle a request that its writer has not read: the thread then stays open.
  // The engine's answer that work cannot start is the exception: the request then waits until the opener writes again.
  const isRead =
    session === null ? unread.length === 0 : !hasUnreadRequest(sessionOf(state, session));
  if (isRead || message.from.kind === "engine") {
    next = withThread(next, id, () => ({
      state: "answered",
      since: at,
      answer: message.id,
      escalated: message.kind === "escalation",
      substituted: message.substituted,
      needsRework: message.needsRework,
    }));
  }
  return opener.kind === "session" ? putInInbox(next, opener.session, inboxItemOf(message)) : next;
}

const inboxItemOf = ({ kind, thread, id }: Message) => ({ kind, thread, message: id }) as InboxItem;
