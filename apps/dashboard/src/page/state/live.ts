import { errorMessage } from "@troupe/core";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Change } from "../../server/changes.js";
import { ask, type CallName, type Input, NoAnswer, type Output } from "./client.js";
import { onChange } from "./connection.js";

export interface Live<T> {
  /** The newest answer, which stays while the next is on its way or the connection is lost. */
  data?: T;
  error?: string;
}

type Concern = (change: Change) => boolean;

/** Matches changes of these kinds. Edits to files cause no event, so views of files reload on each `heartbeat`. */
export const when =
  (...kinds: Change["kind"][]): Concern =>
  ({ kind }) =>
    kinds.includes(kind);

const PAUSE_MS = 150;

/**
 * Loads, and loads again after each change that concerns it. One load runs at a time, and a pause
 * at least as long follows it, so a busy team cannot flood the server. A new `key` starts over.
 */
export function useLive<T>(
  key: string,
  load: (last?: T) => Promise<T>,
  concerns: Concern,
): Live<T> {
  const [live, setLive] = useState<Live<T>>({});
  const newest = useRef(concerns);
  newest.current = concerns;
  useEffect(() => {
    let data: T | undefined;
    let stale = false;
    let busy = false;
    let over = false;

    async function loadOnce(): Promise<void> {
      try {
        data = await load(data);
        if (!over) setLive({ data });
      } catch (error) {
        if (!over && !(error instanceof NoAnswer)) setLive({ data, error: errorMessage(error) });
      }
    }

    async function refresh(): Promise<void> {
      stale = true;
      if (busy) return;
      busy = true;
      while (stale && !over) {
        stale = false;
        const start = performance.now();
        await loadOnce();
        const pause = Math.max(PAUSE_MS, performance.now() - start);
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
      busy = false;
    }

    const unlisten = onChange((change) => {
      if (!change || newest.current(change)) refresh();
    });
    refresh();
    return () => {
      over = true;
      unlisten();
    };
  }, [key]);
  return live;
}

export function useCall<Name extends CallName>(
  name: Name,
  input: Input<Name>,
  concerns: Concern = when(),
): Live<Output<Name>> {
  return useLive(JSON.stringify([name, input]), () => ask(name, input), concerns);
}
