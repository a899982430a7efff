import { borderOf } from "../state/border.js";
import { threadOf } from "../state/queries.js";
import type { Border, Crossing, Message, State } from "../state/state.js";
import type { BorderFact } from "./facts.js";
import { withThread } from "./updates.js";

export function newBorder(place: Pick<Border, "workspace" | "side">): Border {
  return {
    ...place,
    outgoing: [],
    sent: 0,
    received: 0,
    working: false,
    lastSign: 0,
    ending: null,
  };
}

export function evolveBorder(state: State, fact: BorderFact): State {
  const { thread } = fact;
  switch (fact.type) {
    case "crossing-received": {
      const heard = withBorder(found(state, thread), thread, ({ working }) => ({
        received: fact.number,
        working: working || fact.working,
      }));
      return fact.settles ? withThread(heard, thread, () => ({ unread: [] })) : heard;
    }
    case "crossing-delivered":
      return withBorder(found(state, thread), thread, ({ outgoing }) => ({
        outgoing: outgoing.filter(({ number }) => number > fact.number),
      }));
    case "border-life-seen":
      return withBorder(state, thread, () => ({ lastSign: fact.at }));
    case "border-missing":
      return withBorder(state, thread, () => ({ missing: fact.missing }));
    case "border-closed": {
      const { ending, tell } = fact;
      const closed = withBorder(found(state, thread), thread, ({ outgoing }) => ({
        ending,
        outgoing: tell ? outgoing : [],
      }));
      return tell
        ? queue(closed, thread, (number) => ({ number, kind: "end", ...ending }))
        : closed;
    }
  }
}

/** Queues a message that this side wrote. `state` already holds it. */
export function afterBorderMessage(state: State, { id, thread: where, kind }: Message): State {
  const thread = threadOf(state, where);
  const { border } = thread;
  if (!border) return state;
  const answered = thread.state === "answered";
  const next = answered ? withBorder(state, where, () => ({ working: false })) : state;
  if (border.ending || (border.side === "out") !== (kind === "request")) return next;
  const settles = answered ? border.received : null;
  return queue(next, where, (number) => ({ number, kind: "message", message: id, settles }));
}

/** The commissioner is told when its request is taken up. */
export function afterBorderTurn(state: State, thread: string): State {
  const { border } = threadOf(state, thread);
  if (!border || border.working) return state;
  const working = withBorder(state, thread, () => ({ working: true }));
  return queue(working, thread, (number) => ({ number, kind: "working" }));
}

/** Clears `missing`: the other side has been reached, or is no longer waited for. */
function found(state: State, thread: string): State {
  const { missing } = borderOf(threadOf(state, thread));
  return missing ? withBorder(state, thread, () => ({ missing: false })) : state;
}

function queue(state: State, thread: string, crossing: (number: number) => Crossing): State {
  return withBorder(state, thread, ({ outgoing, sent }) => ({
    sent: sent + 1,
    outgoing: [...outgoing, crossing(sent + 1)],
  }));
}

function withBorder(state: State, id: string, change: (old: Border) => Partial<Border>): State {
  return withThread(state, id, (thread) => {
    const old = borderOf(thread);
    return { border: { ...old, ...change(old) } };
  });
}
