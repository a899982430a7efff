import { count } from "@troupe/core";
import { Problem } from "../parts/basics.js";
import { Act, Form } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf, type FormDraft } from "../state/drafts.js";

export function Resume({ thread, overBudget }: { thread: string; overBudget: boolean }) {
  const draft = draftOf(`resume:${thread}`);
  const { run, busy, error } = useAction(draft);
  const resume = () =>
    run(async (key) => {
      const budget = overBudget ? budgetIn(draft) : {};
      const { sessions, warnings } = await ask("resume", { thread, budget, key });
      return { text: `Resumed ${count(sessions.length, "session")}.`, warnings };
    });
  return (
    <Form onSubmit={resume}>
      <Problem text={error} />
      <div class="buttons">
        <Act class="primary" busy={busy}>
          Resume
        </Act>
        {overBudget && <Budget draft={draft} name="New total" />}
      </div>
    </Form>
  );
}

export const amountIn = (draft: FormDraft, field: string) =>
  draft.text(field) === "" ? undefined : Number(draft.text(field));

export const budgetIn = (draft: FormDraft) => ({
  tokens: amountIn(draft, "tokens"),
  usd: amountIn(draft, "usd"),
});

export function Budget({ draft, name }: { draft: FormDraft; name: string }) {
  return (
    <>
      <label>
        {name} in dollars
        <input
          class="amount"
          inputMode="decimal"
          pattern="\d*\.?\d+"
          title="Such as 7.50"
          {...draft.field("usd")}
        />
      </label>
      <label>
        in tokens
        <input
          class="amount"
          inputMode="numeric"
          pattern="\d+"
          title="Such as 5000000"
          {...draft.field("tokens")}
        />
      </label>
    </>
  );
}
