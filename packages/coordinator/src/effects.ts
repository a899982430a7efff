import type { State } from "./state.js";

/** Work for the host. Carrying one out twice does no harm; the key says when two are the same. */
export type Effect = { key: string; kind: "run-turn"; session: string; turn: number };

/**
 * The effects that a state still waits for. The outbox is kept equal to this, so an effect is queued
 * by the commit that makes it necessary and leaves with the commit that records its outcome.
 */
export function owedEffects(state: State): Effect[] {
  return [...state.sessions.values()]
    .filter(({ phase }) => phase === "queued" || phase === "running")
    .map(({ id, turn }) => ({ key: `turn:${id}:${turn}`, kind: "run-turn", session: id, turn }));
}
