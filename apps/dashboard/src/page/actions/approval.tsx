import type { ApprovalView } from "@troupe/engine";
import { Problem } from "../parts/basics.js";
import { Fields } from "../parts/fields.js";
import { Act } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf } from "../state/drafts.js";

/** Approving has no keyboard shortcut: the button must be pressed. */
export function Approval({ approval, persona, tool, input }: ApprovalView) {
  const note = draftOf(`note:${approval}`);
  const { run, busy, error } = useAction(note);
  const decide = (call: "approve" | "deny") => () =>
    run(async (key) => {
      const { warnings } = await ask(call, { approval, note: note.text(), key });
      return { text: call === "approve" ? "Approved." : "Refused.", warnings };
    });
  return (
    <>
      <p>
        {persona} wants to call <code>{tool}</code> with this input:
      </p>
      <Fields of={input} />
      <Problem text={error} />
      <div class="buttons">
        <Act class="primary" busy={busy} onPress={decide("approve")}>
          Approve
        </Act>
        <Act busy={busy} onPress={decide("deny")}>
          Refuse
        </Act>
        <label>
          Note
          <input dir="auto" {...note.field()} />
        </label>
      </div>
    </>
  );
}
