import { cell } from "./cell.js";

/** What has been typed and not sent. It outlives its form, and a reload of the tab. */
export const drafts = cell<Record<string, string>>(
  JSON.parse(sessionStorage.getItem("drafts") ?? "{}"),
);

export function setDraft(key: string, text: string): void {
  const { [key]: _, ...others } = drafts.get();
  drafts.set(text === "" ? others : { ...others, [key]: text });
  sessionStorage.setItem("drafts", JSON.stringify(drafts.get()));
}

export function useDraft(key: string) {
  const text = drafts.use()[key] ?? "";
  return {
    text,
    /** For an input element. */
    field: {
      value: text,
      onInput: (event: { currentTarget: { value: string } }) =>
        setDraft(key, event.currentTarget.value),
    },
    /** Forgets `text`, unless more has been typed since. */
    clear(): void {
      if (drafts.get()[key] === text) setDraft(key, "");
    },
  };
}
