import { interruptedSessions, needsDecision, type State, type Thread } from "@troupe/coordinator";
import type { Activity, OperationView, ThreadStatus, ThreadSummary } from "../api/chat.js";
import { type Call, timeText } from "../workspace/call.js";
import { catalogueOfState } from "../workspace/dispatch.js";
import type { Store } from "../workspace/site.js";
import { activityOf, type Obstacle, workerOf } from "./activity.js";
import { sightFor } from "./sight.js";

export function operationView(call: Call, state: State, obstacle: Obstacle): OperationView {
  const { id, open, openedAt, usage, lease } = state.operation;
  const [interrupted] = interruptedSessions(state);
  const line = lease === "wanted" ? call.site.store.leases.line() : [];
  return {
    root: id,
    open,
    needs_decision: needsDecision(state),
    interrupted: interrupted !== undefined,
    cause: interrupted?.cause ?? null,
    holds_working_tree: lease === "held",
    working_tree_queue: line[0] ? { holder: line[0], place: line.indexOf(id) } : null,
    opened_at: timeText(openedAt),
    usage,
    threads: [...state.threads.values()].map((thread) => statusOf(call, state, thread, obstacle)),
  };
}

/** A session sees the shape of every tree, but no words that a channel keeps from it. */
function statusOf(call: Call, state: State, thread: Thread, obstacle: Obstacle): ThreadStatus {
  const { store } = call.site;
  const sight = sightFor(call, state, thread);
  const summary = threadSummary(store, state, thread);
  const worker = workerOf(state, thread);
  let activity: Activity = { kind: worker?.phase === "stopping" ? "stopping" : "done" };
  if (thread.state === "open") activity = activityOf(state, thread, obstacle);
  else if (thread.answer !== null && thread.escalated && thread.opener.kind === "person") {
    const question = sight === "all" ? store.messages.get(thread.answer).body : "";
    activity = { kind: "needs_decision", question, acceptable: thread.round?.phase === "stopped" };
  }
  return {
    ...summary,
    ...(sight === "nothing" && { subject: "", refs: {} }),
    ...(sight !== "all" && { needs_rework: false }),
    activity,
    since: timeText(Math.max(thread.since, worker?.since ?? 0)),
  };
}

export function threadSummary(store: Store, state: State, thread: Thread): ThreadSummary {
  const { id, parent, depth, opener, to, target, session, escalated, substituted, seat } = thread;
  const channel =
    seat && catalogueOfState(store, state).channel(state.threads.get(parent ?? "")?.to ?? "");
  const stepped = seat && channel && channel.steps.length > 0;
  return {
    thread_id: id,
    root: state.operation.id,
    parent,
    depth,
    opener: opener.name,
    to,
    target,
    session,
    state: thread.state,
    escalated,
    substituted,
    needs_rework: thread.needsRework,
    round: seat?.round ?? null,
    step: stepped ? seat.station : null,
    pass: stepped ? seat.pass : null,
    border: null,
    subject: thread.subject,
    refs: thread.refs,
    opened_at: timeText(thread.openedAt),
  };
}
