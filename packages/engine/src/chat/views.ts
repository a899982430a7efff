import {
  interruptedSessions,
  needsDecision,
  outstandingOf,
  type State,
  sessionOf,
  type Thread,
} from "@troupe/coordinator";
import type { Activity, OperationView, ThreadSummary } from "../api/chat.js";
import { timeText } from "../workspace/call.js";
import type { Store } from "../workspace/site.js";

/** What keeps a turn from running just now, whatever its operation says. */
export type Obstacle = "a_host" | "credentials" | undefined;

export function operationView(store: Store, state: State, obstacle: Obstacle): OperationView {
  const { id, open, openedAt, usage } = state.operation;
  const [interrupted] = interruptedSessions(state);
  return {
    root: id,
    open,
    needs_decision: needsDecision(state),
    interrupted: interrupted !== undefined,
    cause: interrupted?.cause ?? null,
    holds_working_tree: false,
    opened_at: timeText(openedAt),
    usage,
    threads: [...state.threads.values()].map((thread) => ({
      ...threadSummary(state, thread),
      activity: activityOf(store, state, thread, obstacle),
      since: timeText(Math.max(thread.since, sessionOf(state, thread.session).since)),
    })),
  };
}

export function threadSummary(state: State, thread: Thread): ThreadSummary {
  const { id, parent, depth, opener, to, session, escalated, substituted, subject, refs } = thread;
  return {
    thread_id: id,
    root: state.operation.id,
    parent,
    depth,
    opener: opener.name,
    to,
    session,
    state: thread.state,
    escalated,
    substituted,
    border: null,
    subject,
    refs,
    opened_at: timeText(thread.openedAt),
  };
}

function activityOf(store: Store, state: State, thread: Thread, obstacle: Obstacle): Activity {
  const session = sessionOf(state, thread.session);
  if (session.cause) return { kind: "interrupted", cause: session.cause };
  if (thread.answer !== null) {
    if (!thread.escalated || thread.opener.kind !== "person") return { kind: "done" };
    return { kind: "needs_decision", question: store.messages.get(thread.answer).body };
  }
  if (session.phase === "idle") {
    return { kind: "waiting", on: outstandingOf(state, session).map(({ id }) => id) };
  }
  if (session.phase === "running" && !obstacle) return { kind: "working" };
  return { kind: "queued", for: obstacle ?? "a_slot" };
}
