import type { Catalogue } from "./draft.js";
import { dueOf } from "./rounds/time-outs.js";
import type { Session, State, Thread } from "./state.js";

/** Work for the host. Carrying one out twice does no harm; the key says when two are the same. */
export type Effect = { key: string } & (
  | { kind: "run-turn"; session: string; turn: number }
  | { kind: "stop-turn"; session: string; turn: number }
  | { kind: "run-preconditions"; thread: string; wave: number }
  | { kind: "check-time"; thread: string; due: number }
);

/**
 * The effects that a state still waits for. The outbox is kept equal to this, so an effect is queued
 * by the commit that makes it necessary and leaves with the commit that records its outcome.
 */
export function owedEffects(state: State, catalogue: Catalogue): Effect[] {
  const effects: Effect[] = [];
  for (const session of state.sessions.values()) effects.push(...forSession(session));
  for (const thread of state.threads.values()) {
    if (thread.state === "open") effects.push(...forThread(state, catalogue, thread));
  }
  return effects;
}

function forSession({ id: session, phase, turn }: Session): Effect[] {
  if (phase === "idle" || phase === "interrupted") return [];
  const kind = phase === "stopping" ? "stop-turn" : "run-turn";
  return [{ key: `${kind}:${session}:${turn}`, kind, session, turn }];
}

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
