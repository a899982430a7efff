import type { RunView } from "@troupe/engine";
import { useState } from "preact/hooks";
import { Problem } from "../parts/basics.js";
import { Act, Dialog, Form } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf } from "../state/drafts.js";
import { Addressee } from "./addressee.js";
import { amountIn, Budget, budgetIn } from "./budget.js";

export function StartRun({ lastTo = "" }: { lastTo?: string }) {
  const [isOpen, setOpen] = useState(false);
  const draft = draftOf("run");
  const { run, busy, error } = useAction(draft);
  const close = () => setOpen(false);
  const open = () => {
    if (!draft.exists) draft.set("to", lastTo);
    setOpen(true);
  };
  const start = () =>
    run(async (key) => {
      const { to, warnings } = await ask("startRun", {
        to: draft.text("to").trim(),
        parallel: amountIn(draft, "parallel"),
        limit: amountIn(draft, "limit"),
        budget: budgetIn(draft),
        watch: draft.text("watch") !== "",
        key,
      });
      close();
      return { text: `The ready items go to ${to}.`, warnings };
    });
  const whole = {
    class: "amount",
    inputMode: "numeric",
    pattern: "0*[1-9]\\d*",
    title: "1 or more",
  };
  return (
    <>
      <Act class="primary" onPress={open}>
        Start a run…
      </Act>
      {isOpen && (
        <Dialog title="Work through the board" onClose={close}>
          <Form onSubmit={start}>
            <Addressee draft={draft} />
            <div class="buttons">
              <label>
                Items at once
                <input {...whole} placeholder="4" {...draft.field("parallel")} />
              </label>
              <label>
                in all
                <input {...whole} placeholder="no limit" {...draft.field("limit")} />
              </label>
            </div>
            <div class="buttons">
              <Budget draft={draft} name="Budget" />
            </div>
            <label class="choice">
              <input
                type="checkbox"
                checked={draft.text("watch") !== ""}
                onChange={({ currentTarget }) =>
                  draft.set("watch", currentTarget.checked ? "on" : "")
                }
              />
              Stay open, and take items that become ready later
            </label>
            <Problem text={error} />
            <div class="buttons">
              <Act class="primary" busy={busy}>
                Start
              </Act>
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

export function StopRun({ run: { run: id } }: { run: RunView }) {
  const { run, busy, error } = useAction();
  const stop = () =>
    run(async (key) => {
      await ask("stopRun", { run: id, key });
      return { text: "The run takes no more items. What is under way goes on." };
    });
  return (
    <>
      <Act busy={busy} onPress={stop}>
        Stop the run
      </Act>
      <Problem text={error} />
    </>
  );
}
