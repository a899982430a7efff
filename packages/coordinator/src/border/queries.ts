import type { Message, State, Thread } from "../state.js";
import type { Border, Passage } from "./types.js";

export type BorderState =
  "submitted" | "working" | "input-required" | "completed" | "rejected" | "canceled";

export const SILENCE_MS = 2 * 60 * 60 * 1000;

export function borderOf({ id, border }: Thread): Border {
  if (!border) throw new Error(`Thread ${id} does not cross a border`);
  return border;
}

export function borderStateOf(thread: Thread): BorderState {
  const { ending, working, side } = borderOf(thread);
  // An answer that the commissioner never took completes nothing.
  if (ending && side === "in") return ending.as;
  if (thread.state === "open") return working ? "working" : "submitted";
  if (thread.state === "answered") return thread.escalated ? "input-required" : "completed";
  return ending?.as ?? "canceled";
}

/** Whether one side still waits for the other. */
export function isUnderWay({ border, state, escalated }: Thread): boolean {
  return !!border && (state === "open" || escalated);
}

export function isCrossing(state: State): boolean {
  return state.threads.values().some(({ border }) => border?.outgoing.length);
}

/** When silence cancels the thread. The side that waits keeps the time. */
export function silenceEndsAt(thread: Thread): number | undefined {
  const { border, state, escalated, since } = thread;
  const waits = border?.side === "out" ? state === "open" : escalated;
  return border && waits ? Math.max(since, border.lastSign) + SILENCE_MS : undefined;
}

/** What is to cross next in a thread, if anything. */
export function nextPassage(
  state: State,
  thread: Thread,
  message: (id: string) => Message,
): Passage | undefined {
  const { outgoing, side, workspace } = borderOf(thread);
  const [next] = outgoing;
  if (!next) return undefined;
  const handleIn = (address: string) => address.slice(`${workspace}/`.length);
  const head = {
    thread: thread.id,
    number: next.number,
    role: side === "out" ? thread.opener.name : handleIn(thread.opener.name),
    depth: thread.depth,
    chain: state.operation.chain,
    persona: side === "out" ? handleIn(thread.to) : thread.to,
  };
  if (next.kind === "working") return { ...head, content: { kind: next.kind } };
  if (next.kind === "end") {
    return { ...head, content: { kind: next.kind, as: next.as, cause: next.cause } };
  }
  const { kind, body, substituted } = message(next.message);
  return { ...head, content: { kind, body, substituted, settles: next.settles } };
}
