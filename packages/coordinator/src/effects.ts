import { onceEach } from "@troupe/core";
import { silenceEndsAt } from "./border/queries.js";
import type { Catalogue } from "./draft.js";
import { busySessions, rootOf } from "./queries.js";
import { RecordMap } from "./record-map.js";
import { dueOf, hasTimeouts } from "./rounds/time-outs.js";
import type { Session, State, Thread } from "./state.js";

/** Work for the host. Carrying one out twice does no harm; the key says when two are the same. */
export type Effect = { key: string } & (
  | { kind: "run-turn"; session: string; turn: number }
  | { kind: "stop-turn"; session: string; turn: number }
  | { kind: "run-preconditions"; thread: string; wave: number }
  | { kind: "check-time"; thread: string; due: number }
  | { kind: "cross"; thread: string; number: number }
  | { kind: "check-border"; thread: string; due: number }
  | { kind: "check-line" }
  | { kind: "adopt" }
);

/** Only a round's threads, its members' and those that cross a border can owe anything. */
const watchedThreads = RecordMap.where<Thread>(
  ({ state, round, seat, border }) => !!border || (state === "open" && !!(round ?? seat)),
);

/** Where no channel has a time-out, the members' threads owe nothing. */
const watchedUntimed = RecordMap.where<Thread>(
  ({ state, round, border }) => !!border || (state === "open" && !!round),
);

/**
 * The effects that a state still waits for. The outbox is kept equal to this, so an effect is queued
 * by the commit that makes it necessary and leaves with the commit that records its outcome.
 */
export function owedEffects(state: State, catalogue: Catalogue): Effect[] {
  const effects = forOperation(state);
  for (const session of busySessions(state.sessions)) effects.push(...forSession(session));
  const watched = hasTimeouts(catalogue) ? watchedThreads : watchedUntimed;
  for (const thread of watched(state.threads)) {
    if (thread.state === "open") effects.push(...forThread(state, catalogue, thread));
    if (thread.border) effects.push(...forBorder(thread));
  }
  return effects;
}

function forOperation(state: State): Effect[] {
  const { id, owner, lease, lineChecked } = state.operation;
  if (owner.arriving && rootOf(state).state === "open")
    return [{ key: `adopt:${id}`, kind: "adopt" }];
  // Only a chain that spans workspaces can wait for one working copy while it holds another.
  const mayDeadlock =
    lease === "wanted" && !lineChecked && state.threads.values().some(({ border }) => border);
  return mayDeadlock ? [{ key: `line:${id}`, kind: "check-line" }] : [];
}

function forBorder(thread: Thread): Effect[] {
  const { id, border } = thread;
  const effects: Effect[] = [];
  const number = border?.outgoing[0]?.number;
  if (number !== undefined) {
    effects.push({ key: `cross:${id}:${number}`, kind: "cross", thread: id, number });
  }
  const due = silenceEndsAt(thread);
  if (due !== undefined) {
    effects.push({ key: `border:${id}:${due}`, kind: "check-border", thread: id, due });
  }
  return effects;
}

const forSession = onceEach(({ id: session, phase, turn }: Session): Effect[] => {
  if (phase === "idle" || phase === "interrupted") return [];
  const kind = phase === "stopping" ? "stop-turn" : "run-turn";
  return [{ key: `${kind}:${session}:${turn}`, kind, session, turn }];
});

function forThread(state: State, catalogue: Catalogue, thread: Thread): Effect[] {
  const { id, round } = thread;
  const effects: Effect[] = [];
  if (round?.phase === "checking") {
    const { wave } = round;
    effects.push({
      key: `preconditions:${id}:${wave}`,
      kind: "run-preconditions",
      thread: id,
      wave,
    });
  }
  const due = dueOf(state, catalogue, thread);
  if (due !== undefined)
    effects.push({ key: `time:${id}:${due}`, kind: "check-time", thread: id, due });
  return effects;
}
