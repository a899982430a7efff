import type { OperationView } from "@troupe/engine";
import { actionOf, rootOf } from "@troupe/engine/words";
import { Problem, Verbatim } from "../parts/basics.js";
import { Act, Form, Outdated } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf, drafts } from "../state/drafts.js";

const DRAFT = "reply:";

/** The threads to which a reply has been typed and not sent. */
export function unsentReplies(): string[] {
  return Object.keys(drafts.value)
    .filter((name) => name.startsWith(DRAFT))
    .map((name) => name.slice(DRAFT.length));
}

/** Whether the operation has a question open that the reader can answer. */
export const awaitsReply = (operation: OperationView) =>
  rootOf(operation).activity.kind === "needs_decision" &&
  actionOf(rootOf(operation), "reply") !== undefined;

export function ReplyForm({ operation }: { operation: OperationView }) {
  const root = rootOf(operation);
  const { thread_id: thread, to } = root;
  const offered = actionOf(root, "reply");
  const draft = draftOf(DRAFT + thread, offered?.answers);
  const { run, busy, error } = useAction(draft);
  if (!offered) return <UnsentReply thread={thread} />;
  const acceptable = actionOf(root, "accept");
  const reply = ({ accept = false, restart = false } = {}) =>
    run(async (key) => {
      const body = accept && !draft.text().trim() ? "Accepted." : draft.text();
      const answers = draft.about;
      const { warnings } = await ask("reply", { thread, body, answers, accept, restart, key });
      return { text: accept ? `Accepted. ${to} goes on.` : `Replied to ${to}.`, warnings };
    });
  const label = `Reply to ${to}`;
  return (
    <Form class="reply" onSubmit={() => reply()}>
      <Outdated draft={draft}>
        The thread has moved on since you wrote this, and your reply is unsent.
      </Outdated>
      <textarea dir="auto" aria-label={label} placeholder={label} {...draft.field()} />
      <Problem text={error} />
      {/* A new question gets new buttons, so a second key press does not accept it too. */}
      <div key={draft.about} class="buttons">
        <Act class={awaitsReply(operation) ? "primary" : undefined} busy={busy}>
          Reply
        </Act>
        {acceptable && (
          <Act busy={busy} onPress={() => reply({ accept: true })}>
            Accept
          </Act>
        )}
        {actionOf(root, "restart") && (
          <Act busy={busy} onPress={() => reply({ restart: true })}>
            Start a new round
          </Act>
        )}
        <span class="dim">
          {offered.new_round && "A reply starts a new round. "}
          {acceptable && "Accept goes on, though the step has not passed."}
        </span>
      </div>
    </Form>
  );
}

/** A drafted reply whose thread no longer takes replies, or cannot be read. */
export function UnsentReply({ thread }: { thread: string }) {
  const draft = draftOf(DRAFT + thread);
  return (
    <>
      <p class="dim">This thread takes no reply, and yours is unsent.</p>
      <Verbatim text={draft.text()} />
      <div class="buttons">
        <Act onPress={draft.clear}>Discard this reply</Act>
      </div>
    </>
  );
}
