import type { FormDraft } from "../state/drafts.js";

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
