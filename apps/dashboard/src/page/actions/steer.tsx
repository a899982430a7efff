import type { OperationView } from "@troupe/engine";
import { actionOf, rootOf } from "@troupe/engine/words";
import { useState } from "preact/hooks";
import { Problem } from "../parts/basics.js";
import { Act, Dialog, Form } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf } from "../state/drafts.js";

/** An unsent draft keeps the button visible after the work has ended, so that the draft can still be read. */
export function Steer({ operation }: { operation: OperationView }) {
  const [isOpen, setOpen] = useState(false);
  const draft = draftOf(`steer:${operation.root}`);
  const { run, busy, error } = useAction(draft);
  const isOffered = actionOf(operation, "steer") !== undefined;
  if (!isOffered && !draft.exists && !isOpen) return null;
  const close = () => setOpen(false);
  const steer = (now: boolean) =>
    run(async (key) => {
      const request = { thread: operation.root, body: draft.text(), now, key };
      const { sessions, warnings } = await ask("steer", request);
      close();
      const names = [...new Set(sessions?.map(({ persona }) => persona))].join(", ");
      return { text: names ? `Told ${names}.` : "Whoever works on it next is told.", warnings };
    });
  return (
    <>
      <Act onPress={() => setOpen(true)}>{draft.exists ? "Steer (unsent)…" : "Steer…"}</Act>
      {isOpen && (
        <Dialog title="Steer the work under way" onClose={close}>
          <b dir="auto">{rootOf(operation).subject}</b>
          <Form onSubmit={() => steer(false)}>
            <textarea class="tall" dir="auto" aria-label="Your words" required {...draft.field()} />
            <p class="dim">
              {isOffered
                ? "Those at work read it with their next request, and so do later steps. Interrupting first ends what they are doing."
                : "Nobody works on this any more, so your words are unsent."}
            </p>
            <Problem text={error} />
            <div class="buttons">
              {isOffered && (
                <>
                  <Act class="primary" busy={busy}>
                    Steer
                  </Act>
                  <Act busy={busy} onPress={() => steer(true)}>
                    Interrupt and steer
                  </Act>
                </>
              )}
              <button type="button" onClick={close}>
                Close
              </button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
