import { signal, useSignal } from "@preact/signals";
import { errorMessage, type Warning } from "@troupe/core";
import { withoutCommands } from "@troupe/engine/words";
import { useRef } from "preact/hooks";
import { NoAnswer, Refusal } from "./client.js";
import { announce } from "./connection.js";
import type { FormDraft } from "./drafts.js";
import { holdPointer } from "./pointer.js";

export interface Outcome {
  text: string;
  /** Lines to read or copy, such as names of files. */
  details?: string[];
  warnings?: Warning[];
}

/** What the last actions did. They are shown apart from their forms, which may be gone by then. */
export const outcomes = signal<Outcome[]>([]);

/** Such an outcome stays until it is dismissed. */
export const mustBeRead = ({ details = [], warnings = [] }: Outcome) =>
  details.length + warnings.length > 0;

/** The page's own messages for the refusals for which it has its own remedy. */
const REFUSALS: Record<string, string> = {
  key_reused:
    "An earlier version of this has already gone through, so this one was not sent. Send it again if you want both.",
  question_changed:
    "Nothing was sent: the thread has moved on since you wrote this. Read what it says now.",
};

/**
 * Runs one change at a time, and keeps the reason if it fails. The change gets its idempotency key, which
 * is that of the form's draft if there is one, and stays the same until the server has answered.
 */
export function useAction(draft?: FormDraft) {
  const state = useSignal<{ busy?: boolean; error?: string }>({});
  const ownKey = useRef<string>(undefined);

  async function run(change: (key: string) => Promise<Outcome>): Promise<void> {
    if (state.value.busy || draft?.isSending) return;
    state.value = { busy: true };
    ownKey.current ??= crypto.randomUUID();
    const key = ownKey.current;
    try {
      const outcome = await (draft?.send((ofDraft) => change(ofDraft ?? key)) ?? change(key));
      outcomes.value = [...outcomes.value.filter(mustBeRead), outcome];
      ownKey.current = undefined;
      state.value = {};
    } catch (error) {
      const code = error instanceof Refusal ? error.code : "";
      if (!(error instanceof NoAnswer)) ownKey.current = undefined;
      if (code === "key_reused") draft?.renewKey();
      state.value = { error: REFUSALS[code] ?? withoutCommands(errorMessage(error)) };
    } finally {
      holdPointer();
      announce();
    }
  }

  return { ...state.value, run };
}
