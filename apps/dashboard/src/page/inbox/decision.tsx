import type { OperationView } from "@troupe/engine";
import { Markdown } from "../markdown/markdown.js";
import { lacksKey, rootOf } from "../operations/states.js";
import { Problem } from "../parts/basics.js";
import { Form } from "../parts/form.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { useDraft } from "../state/drafts.js";
import { Resume } from "./resume.js";

interface Props {
  operation: OperationView;
  /** Whether the reply's form is here. It may stay when nothing is asked any more. */
  replies: boolean;
}

/** What an operation asks of a person, and the ways to answer. */
export function Decision({ operation, replies }: Props) {
  const { activity } = rootOf(operation);
  const asks = activity.kind === "needs_decision";
  return (
    <>
      {(operation.interrupted || lacksKey(operation)) && <Resume operation={operation} />}
      {asks && <Markdown text={activity.question} />}
      {!asks && replies && (
        <p class="dim">No question is open here, and your reply is unsent. Send it or clear it.</p>
      )}
      {replies && <ReplyForm operation={operation} />}
    </>
  );
}

export function ReplyForm({ operation }: { operation: OperationView }) {
  const { thread_id: thread, to, target, activity } = rootOf(operation);
  const draft = useDraft(`reply:${thread}`);
  const { run, busy, error } = useAction();
  const acceptable = activity.kind === "needs_decision" && activity.acceptable;
  const reply = (accept: boolean) =>
    run(async () => {
      const body = accept && !draft.text.trim() ? "Accepted." : draft.text;
      const { warnings } = await ask("reply", { thread, body, accept });
      draft.sent();
      return { text: accept ? `Accepted. ${to} goes on.` : `Replied to ${to}.`, warnings };
    });
  return (
    <Form onSubmit={() => reply(false)}>
      <textarea aria-label={`Reply to ${to}`} placeholder={`Reply to ${to}`} {...draft.field} />
      <Problem text={error} />
      <div class="buttons">
        <button type="submit" class="primary" aria-busy={busy}>
          Reply
        </button>
        {acceptable && (
          <button type="button" aria-busy={busy} onClick={() => reply(true)}>
            Accept
          </button>
        )}
        <span class="dim">
          {target === "channel" && "A reply starts a new round. "}
          {acceptable && "Accept overrules the verdict and goes on."}
        </span>
      </div>
    </Form>
  );
}
