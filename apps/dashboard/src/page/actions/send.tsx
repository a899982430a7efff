import { signal } from "@preact/signals";
import { Problem } from "../parts/basics.js";
import { Act, Dialog, Form } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf } from "../state/drafts.js";
import { go } from "../state/route.js";
import { Addressee } from "./addressee.js";

const sendIsOpen = signal(false);
const close = () => {
  sendIsOpen.value = false;
};

let lastAddressee = "";

/** Opens the form, for whoever was last chosen unless another is named. */
export function compose(to?: string): void {
  const draft = draftOf("send");
  if (to || !draft.exists) draft.set("to", to ?? lastAddressee);
  sendIsOpen.value = true;
}

export function Send() {
  return sendIsOpen.value ? <SendDialog /> : null;
}

function SendDialog() {
  const draft = draftOf("send");
  const { run, busy, error } = useAction(draft);
  const send = () =>
    run(async (key) => {
      const to = draft.text("to").trim();
      const receipt = await ask("send", { to, body: draft.text(), key });
      lastAddressee = to;
      close();
      go("operations", receipt.thread_id);
      return { text: `Sent to ${receipt.to}.`, warnings: receipt.warnings };
    });
  return (
    <Dialog title="Give the team work" onClose={close}>
      <Form onSubmit={send}>
        <Addressee draft={draft} />
        <label class="stacked">
          Message
          <textarea
            class="tall"
            dir="auto"
            required
            autofocus={draft.text("to") !== ""}
            {...draft.field()}
          />
        </label>
        <Problem text={error} />
        <div class="buttons">
          <Act class="primary" busy={busy}>
            Send
          </Act>
          <button type="button" onClick={close}>
            Close
          </button>
          <span class="dim">Ctrl+Enter sends. Closing keeps your text.</span>
        </div>
      </Form>
    </Dialog>
  );
}
