import { count } from "@troupe/core";
import { Problem } from "../parts/basics.js";
import { Act, Form } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf } from "../state/drafts.js";
import { Budget, budgetIn } from "./budget.js";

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
