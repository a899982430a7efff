import { forPeople } from "@troupe/composer";
import type { Message } from "@troupe/coordinator";
import {
  busySessionsIn,
  childrenOf,
  exclusiveTurnOf,
  handedBack,
  interruptedSessions,
  isSaved,
  isUnanswered,
  memberThreadsOf,
  NEEDS_APPROVAL,
  ofLastStep,
  outstandingOf,
  pathToRoot,
  type Session,
  type State,
  type Thread,
  treeOf,
} from "@troupe/coordinator";
import { timeText } from "@troupe/core";
import type { Obstacle, Store } from "@troupe/workspace";
import { catalogueOfState, pauseOf } from "@troupe/workspace";
import type { Activity, Cause, OutOfPasses } from "./api.js";

/** The session at work in a thread: its persona's, or the one that summarizes its round. */
export function workerOf(state: State, thread: Thread): Session | undefined {
  if (thread.session !== null) {
    const session = state.sessions.get(thread.session);
    return session?.thread === thread.id ? session : undefined;
  }
  if (thread.round?.phase !== "summarizing") return undefined;
  return state.sessions.values().findLast((session) => session.thread === thread.id);
}

/** What is happening in a thread that is open. */
export function activityOf(state: State, thread: Thread, obstacle: Obstacle): Activity {
  const { arriving, leavingFor } = state.operation.owner;
  if (arriving || leavingFor !== null) return { kind: "queued", for: "a_machine" };
  if (thread.border?.side === "out") return { kind: "across_border" };
  const { worktree } = state.operation;
  const isPreparing = worktree && (worktree.phase !== "ready" || !isSaved(worktree));
  if (worktree?.failure && thread.round?.phase === "pending")
    return { kind: "interrupted", cause: worktree.failure };
  if (isPreparing && (thread.round?.phase === "pending" || worktree.phase !== "ready"))
    return { kind: "preparing" };
  if (thread.job)
    return obstacle === "a_host" ? { kind: "queued", for: obstacle } : { kind: "working" };
  const session = workerOf(state, thread);
  if (!session) return ofRound(state, thread);
  if (session.cause?.code === NEEDS_APPROVAL) return { kind: "needs_approval" };
  if (session.cause) return { kind: "interrupted", cause: session.cause };
  if (session.phase === "running" && !obstacle) {
    if (!session.outage) return { kind: "working" };
    return { kind: "outage", cause: session.outage.cause, until: timeText(session.outage.until) };
  }
  if (session.phase !== "idle") return { kind: "queued", for: obstacle ?? "a_slot" };
  if (session.inbox.length === 0) {
    return { kind: "waiting", on: outstandingOf(state, session).map(({ id }) => id) };
  }
  const awaited = outstandingOf(state, session).filter(({ state }) => state === "open");
  if (
    awaited.length > 0 &&
    session.inbox.every(({ kind }) => kind === "answer" || kind === "steering")
  )
    return { kind: "waiting", on: awaited.map(({ id }) => id) };
  const ahead = (state.operation.lease === "held" || worktree) && exclusiveTurnOf(state);
  return { kind: "queued", for: "the_working_copy", ...(ahead && { behind: ahead.thread }) };
}

function ofRound(state: State, thread: Thread): Activity {
  if (thread.round?.phase === "checking") return { kind: "checking" };
  if (thread.round?.phase === "pending") {
    if (state.operation.lease !== "held" && !state.operation.worktree)
      return { kind: "queued", for: "the_working_copy" };
    // The next step starts once the sessions of the one before have ended.
    const ending = busySessionsIn(state, treeOf(state, thread));
    if (ending.length > 0) return { kind: "waiting", on: ending.map((session) => session.thread) };
    // A landing waits for the operation's other work.
    const path = pathToRoot(state, thread);
    const beside = path
      .flatMap((it) => childrenOf(state, it))
      .filter((it) => it.state === "open" && !path.includes(it));
    return { kind: "waiting", on: beside.map(({ id }) => id) };
  }
  const open = childrenOf(state, thread).filter((member) => member.state === "open");
  return { kind: "waiting", on: open.map(({ id }) => id) };
}

export const bodyForPeople = ({ body, composed }: Message): string =>
  composed ? forPeople(body) : body;

/** What an escalated thread asks. For a channel, that is the words of the members who stopped its round. */
export function questionOf(store: Store, state: State, thread: Thread): string {
  const { round, answer } = thread;
  const stopping = childrenOf(state, thread).filter(
    ({ member, escalated, needsRework }) =>
      round &&
      member?.stepNumber === round.stepNumber &&
      // A rework verdict counts if it stopped this round, which is out of passes, or if this is a nested round that
      // passed the verdict up to the round above.
      (escalated || (needsRework && (round.phase === "stopped" || thread.needsRework))),
  );
  const hasSilence =
    round?.phase === "stopped" &&
    handedBack(state, thread).length === 0 &&
    ofLastStep(memberThreadsOf(state, thread)).some((it) => isUnanswered(state, it));
  if (hasSilence) return silenceIn(state, thread);
  if (stopping.length === 0)
    return answer === null ? "" : bodyForPeople(store.messages.get(answer));
  return stopping
    .map((member) => {
      const words = questionOf(store, state, member);
      return member.target === "persona" ? `${member.to}: ${words}` : words;
    })
    .join("\n\n");
}

/** The step whose passes are used up, if that has stopped the thread's round. */
export function outOfPasses(store: Store, state: State, thread: Thread): OutOfPasses | undefined {
  if (thread.round?.phase !== "stopped") return undefined;
  const nested = handedBack(state, thread);
  if (nested.length > 0) return nested.map((it) => outOfPasses(store, state, it)).find(Boolean);
  const { step } = thread.round.entry;
  const steps = catalogueOfState(store, state).channel(thread.to)?.steps;
  const max = steps?.find(({ id }) => id === step)?.rework?.maxPasses;
  const wantsRework = ofLastStep(memberThreadsOf(state, thread)).some((it) => it.needsRework);
  return max && wantsRework ? { channel: thread.to, step, max_passes: max } : undefined;
}

function silenceIn(state: State, thread: Thread): string {
  const silent = ofLastStep(memberThreadsOf(state, thread))
    .flatMap((member) => treeOf(state, member))
    .filter((it) => it.state === "stale");
  return `${[...new Set(silent.map(({ to }) => to))].join(", ")} gave no answer in time, so the round has stopped.`;
}

export function interruptionOf(store: Store, state: State): Cause | undefined {
  return (
    pauseOf(store, state.operation.id) ??
    interruptedSessions(state)[0]?.cause ??
    state.operation.worktree?.failure ??
    undefined
  );
}
