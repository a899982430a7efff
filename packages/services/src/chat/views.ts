import {
  awaitingApproval,
  borderStateOf,
  childrenOf,
  inDollars,
  type Message,
  needsDecision,
  resultOf,
  type Session,
  type State,
  type Thread,
  type Visibility,
} from "@troupe/coordinator";
import { timeText } from "@troupe/core";
import {
  aheadOf,
  catalogueOfState,
  type Line,
  lackedBy,
  type Obstacle,
  pauseOf,
  sessionNeedsModel,
} from "@troupe/workspace";
import { isInScope, type Reader } from "../calls/callers.js";
import {
  activityOf,
  bodyForPeople,
  interruptionOf,
  outOfPasses,
  questionOf,
  workerOf,
} from "./activity.js";
import type {
  Activity,
  Judgement,
  MessageView,
  OperationAction,
  OperationView,
  ThreadAction,
  ThreadStatus,
  ThreadSummary,
  Whereabouts,
} from "./api.js";
import { approvalsOf } from "./approvals.js";
import type { Viewer } from "./context.js";
import { visibilityFor } from "./visibility.js";
import { isBarred, lacksKey } from "./words.js";
import { branchActions, workOf } from "./work-view.js";

export function operationView(
  viewer: Viewer,
  state: State,
  obstacle: Obstacle,
  line?: Line,
): OperationView {
  const { id, open, openedAt, lease } = state.operation;
  const { store } = viewer.storage;
  const cause = interruptionOf(store, state);

  const ahead = aheadOf(store, id, line);
  const whereabouts = viewer.origins.whereabouts(state);
  // What holds work up on this machine says nothing about another.
  const hindrance =
    whereabouts.machine?.here === false || viewer.host.isLent(id) ? undefined : obstacle;
  const { caller } = viewer;
  const isPerson = caller.kind === "person";
  const mayDecide = isPerson && !caller.isAgent;
  const threads = state.threads.values().map((thread) => {
    const status = statusOf(viewer, state, thread, hindrance);
    const actions = isPerson ? threadActions(thread, status.activity, whereabouts) : [];
    return { ...status, actions: actions.filter(({ kind }) => mayDecide || kind !== "accept") };
  });
  const view = {
    root: id,
    ...whereabouts,
    open,
    ...judgementOf(viewer, state),
    needs_decision: needsDecision(state) || awaitingApproval(state).length > 0,
    approvals: isPerson && !caller.inStep ? approvalsOf(state) : [],
    interrupted: cause !== undefined,
    cause: cause ?? null,
    environment_differs: (open && store.environments.get(id)?.differing) || [],
    holds_working_tree: lease === "held",
    working_tree_queue:
      ahead[0] && isInScope(viewer, ahead[0]) ? { holder: ahead[0], place: ahead.length } : null,
    opened_at: timeText(openedAt),
    ...workOf(state),
    // A branch is named with the request's words, which a session may not read in another operation.
    ...(caller.kind === "session" && caller.operation !== id && { change: null, checks: [] }),
    cost_usd: inDollars(state.operation.account?.cost ?? null),
    threads,
  };
  return {
    ...view,
    needs_person: view.needs_decision || view.interrupted || lacksKey(view) || isBarred(view),
    actions: mayDecide
      ? [...branchActions(state, catalogueOfState(store, state)), ...operationActions(view)]
      : [],
  };
}

const judged = new WeakMap<State, Judgement>();

/** Empty for a session: the reasons would give away verdicts that a channel keeps from it. */
export function judgementOf({ storage: { store }, caller }: Reader, state: State): Judgement {
  if (caller.kind === "session") return { result: null, reasons: [] };
  const judgement = judged.get(state) ?? resultOf(state, catalogueOfState(store, state));
  judged.set(state, judgement);
  return judgement;
}

const NEEDS: Record<string, "a_budget" | "consent"> = {
  budget_reached: "a_budget",
  workspace_copied: "consent",
};

function operationActions(
  view: Omit<OperationView, "needs_person" | "actions">,
): OperationAction[] {
  if (!view.open) return [];
  const withdraw = { kind: "withdraw" } as const;
  // An operation keeps its declarations, so a budget that cannot be counted would stop it again.
  if (isBarred(view) || view.cause?.code === "budget_unenforceable") return [withdraw];
  if (view.interrupted) {
    return [{ kind: "resume", needs: NEEDS[view.cause?.code ?? ""] ?? "a_fix" }, withdraw];
  }
  if (lacksKey(view)) return [{ kind: "resume", needs: "credentials" }, withdraw];
  const [root] = view.threads;
  const isAtWork = root?.state === "open" && root.activity.kind !== "across_border";
  return isAtWork ? [{ kind: "steer" }, withdraw] : [withdraw];
}

function threadActions(
  { opener, state, border, target, round, job, answer: answers }: Thread,
  activity: Activity,
  { untrusted, machine }: Whereabouts,
): ThreadAction[] {
  const closed = state === "withdrawn" || state === "stale" || border?.ending;
  if (opener.kind !== "person" || job || closed || (untrusted && machine?.here)) return [];
  const isAsking = round?.phase === "asking";
  const reply = { kind: "reply", new_round: target === "channel" && !isAsking, answers } as const;
  if (isAsking) return [reply, { kind: "restart", answers }];
  const acceptable = activity.kind === "needs_decision" && activity.acceptable;
  return acceptable ? [reply, { kind: "accept", answers }] : [reply];
}

function statusOf(
  viewer: Viewer,
  state: State,
  thread: Thread,
  obstacle: Obstacle,
): Omit<ThreadStatus, "actions"> {
  const { store } = viewer.storage;
  const visibility = visibilityFor(viewer, state, thread);
  const worker = workerOf(state, thread);
  let activity: Activity = { kind: worker?.phase === "stopping" ? "stopping" : "done" };
  const needsNoKey =
    obstacle === "credentials" &&
    worker &&
    !sessionNeedsModel(catalogueOfState(store, state), state, worker);
  const pause = thread.state === "open" && pauseOf(store, state.operation.id);
  if (pause) activity = { kind: "interrupted", cause: pause };
  else if (thread.state === "open")
    activity =
      waitForApp(viewer, state, worker) ??
      activityOf(state, thread, needsNoKey ? undefined : obstacle);
  else if (
    thread.answer !== null &&
    thread.escalated &&
    thread.opener.kind === "person" &&
    !thread.job
  ) {
    const question = visibility === "all" ? questionOf(store, state, thread) : "";
    const acceptable = thread.round?.phase === "stopped";
    const spent = visibility === "all" && outOfPasses(store, state, thread);
    activity = {
      kind: "needs_decision",
      question,
      acceptable,
      ...(spent && { out_of_passes: spent }),
    };
  } else if (
    thread.border?.side === "in" &&
    ["input-required", "missing"].includes(borderStateOf(thread))
  ) {
    activity = { kind: "across_border" };
  }
  return {
    ...threadSummary(viewer, state, thread, visibility),
    activity,
    since: timeText(Math.max(thread.since, worker?.since ?? 0, ...movesOf(state, thread))),
  };
}

function waitForApp(
  viewer: Viewer,
  state: State,
  worker: Session | undefined,
): Activity | undefined {
  if (worker?.phase !== "queued" && worker?.phase !== "running") return undefined;
  const needs = lackedBy(
    viewer.host.offers(),
    catalogueOfState(viewer.storage.store, state),
    worker,
  );
  return needs.length > 0 ? { kind: "queued", for: "an_app", needs } : undefined;
}

/** When each member of an open round last changed, since that changes what the round is waiting for. */
function movesOf(state: State, thread: Thread): number[] {
  if (thread.target !== "channel" || thread.state !== "open") return [];
  return childrenOf(state, thread).map(({ since }) => since);
}

/** A session sees the shape of every tree, but no words or verdicts that a channel keeps from it. */
export function threadSummary(
  reader: Reader,
  state: State,
  thread: Thread,
  visibility: Visibility,
): ThreadSummary {
  const { id, parent, depth, opener, to, target, session, escalated, substituted, member } = thread;
  const channel =
    member &&
    catalogueOfState(reader.storage.store, state).channel(
      state.threads.get(parent ?? "")?.to ?? "",
    );
  const stepped = member && channel && channel.steps.length > 0;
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
    needs_rework: visibility === "all" && thread.needsRework,
    result: parent === null ? judgementOf(reader, state).result : null,
    round: member?.round ?? null,
    step: stepped ? member.step : null,
    pass: stepped ? member.pass : null,
    border: thread.border && { workspace: thread.border.workspace, state: borderStateOf(thread) },
    subject: visibility === "nothing" ? "" : thread.subject,
    refs: visibility === "nothing" ? {} : thread.refs,
    opened_at: timeText(thread.openedAt),
  };
}

export function messageView(message: Message & { at: number }): MessageView {
  const { id, from, kind, body, at, substituted } = message;
  return { id, from: from.name, kind, body, at: timeText(at), substituted };
}

/** A person is never shown the framing that is meant for models. */
export function messageForPeople(message: Message & { at: number }): MessageView {
  return messageView({ ...message, body: bodyForPeople(message) });
}
