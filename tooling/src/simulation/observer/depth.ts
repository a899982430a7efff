import type { History } from "./history.js";
import type { Watcher } from "./invariant.js";

const MOST_THREADS = 32;

/** A chain has at most 32 threads, counted through every workspace that it crosses. */
export const depthHolds: Watcher = ({ history, historyOf, cases }) => {
  function lengthOfChain(within: History, thread: string): number {
    const { length } = within.threadsUpFrom(thread);
    const { id, shared } = within.thread(within.thread(thread).operation);
    if (shared?.side !== "in") return length;
    return length - 1 + lengthOfChain(historyOf(shared.workspace), id);
  }

  return {
    *logged({ fact }) {
      if (fact.type !== "thread-opened") return;
      const length = lengthOfChain(history, fact.thread.id);
      if (length === MOST_THREADS) cases.add("depth limit");
      if (length > MOST_THREADS) yield `${fact.thread.id} is thread ${length} of its chain`;
    },
  };
};
