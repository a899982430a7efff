import { count } from "@troupe/core";
import type { OperationView } from "@troupe/engine";
import { rootOf } from "@troupe/engine/words";
import { useState } from "preact/hooks";
import { Act, Confirm } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";

export function Withdraw({ operation }: { operation: OperationView }) {
  const [asking, setAsking] = useState(false);
  const action = useAction();
  const close = () => setAsking(false);
  const { subject } = rootOf(operation);
  const withdraw = () =>
    action.run(async (key) => {
      const thread = operation.root;
      const { branch, warnings, ...withdrawn } = await ask("withdraw", { thread, key });
      close();
      const done = `Withdrew “${subject}”.`;
      if (branch) return { text: `${done} Its work stays on:`, details: [branch], warnings };
      const named = withdrawn.uncommitted ?? [];
      const total = withdrawn.uncommitted_total ?? 0;
      const details = total > named.length ? [...named, `and ${total - named.length} more`] : named;
      const left = total > 0 ? `, with ${count(total, "uncommitted file")}:` : ".";
      return { text: `${done} The working copy is left as it is${left}`, details, warnings };
    });
  return (
    <>
      <Act onPress={() => setAsking(true)}>Withdraw…</Act>
      {asking && (
        <Confirm
          title="Withdraw this operation?"
          yes="Withdraw"
          no="Keep it"
          action={action}
          onConfirm={withdraw}
          onClose={close}
        >
          <b dir="auto">{subject}</b>
          <p>Its sessions end and its queued work is dropped, for good. No file is reverted.</p>
        </Confirm>
      )}
    </>
  );
}
