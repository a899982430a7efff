import { signal } from "@preact/signals";
import { Problem } from "../parts/basics.js";
import { Act, Dialog, Form } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf, type FormDraft } from "../state/drafts.js";
import { useCall } from "../state/live.js";
import { go } from "../state/route.js";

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

const NAMES_SHOWN = 12;

/** The draft's field `to`, which suggests the channels and the personas that can be addressed. */
export function Addressee({ draft }: { draft: FormDraft }) {
  const list = useCall("list", {});
  const { channels = [], personas = [] } = list.data ?? {};
  const offered = [
    ...channels.map(({ name, description }) => ({ name, description })),
    ...personas
      .filter(({ direct }) => direct)
      .map(({ handle, job_description }) => ({ name: handle, description: job_description })),
  ];
  return (
    <>
      <label class="stacked">
        To
        <input list="addressees" required autocomplete="off" {...draft.field("to")} />
      </label>
      <datalist id="addressees">
        {offered.map(({ name, description }) => (
          <option key={name} value={name} label={description ?? undefined} />
        ))}
      </datalist>
      <p class="dim">
        {offered.find(({ name }) => name === draft.text("to"))?.description ??
          offered
            .map(({ name }) => name)
            .slice(0, NAMES_SHOWN)
            .join(", ")}
      </p>
      <Problem text={list.error} />
    </>
  );
}
