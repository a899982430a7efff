import { errorMessage, type Warning } from "@troupe/core";
import { useRef, useState } from "preact/hooks";
import { cell } from "./cell.js";
import { announce } from "./connection.js";

interface Outcome {
  text: string;
  warnings?: Warning[];
}

/** What the last action did. It is shown apart from its form, which may be gone by then. */
export const outcome = cell<Outcome | undefined>(undefined);

/** Runs one change at a time, and keeps the reason if it fails. */
export function useAction() {
  const running = useRef(false);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});

  async function run(change: () => Promise<Outcome>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      outcome.set(await change());
      setState({});
    } catch (error) {
      setState({ error: errorMessage(error) });
    } finally {
      running.current = false;
      announce();
    }
  }

  return { ...state, run };
}
