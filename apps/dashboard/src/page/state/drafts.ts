import { signal } from "@preact/signals";
import type { Draft } from "../../server/drafts.js";
import { ask } from "./client.js";
import { onChange } from "./connection.js";

/** By form, what has been typed and not sent. The server keeps a copy, and the browser none. */
export const drafts = signal<Record<string, Draft>>({});

/** The forms whose text is on its way. It cannot be edited, so it is either sent or still a draft. */
const sending = signal<string[]>([]);

/** By key, what the server has yet to be told. Null removes a draft. */
const unsaved = new Map<string, Draft | null>();
let saving: Promise<void> | undefined;

/** Restores the drafts of earlier tabs, and keeps the server's copy current from then on. */
export async function restoreDrafts(): Promise<void> {
  onChange(save);
  addEventListener("pagehide", () => {
    for (const [key, draft] of unsaved) {
      ask("saveDraft", { key, draft }, { keepalive: true }).catch(() => {});
    }
  });
  const kept = await ask("drafts", {}).catch(() => []);
  drafts.value = { ...Object.fromEntries(kept.map((it) => [it.name, it])), ...drafts.value };
}

/** One write at a time, so they arrive in order. What fails is tried again with the next change. */
function save(): Promise<void> {
  saving ??= (async () => {
    for (const [key, draft] of unsaved) {
      await ask("saveDraft", { key, draft });
      if (unsaved.get(key) === draft) unsaved.delete(key);
    }
    return unsaved.size > 0;
  })()
    .catch(() => false)
    .then((hasMore) => {
      saving = undefined;
      return hasMore ? save() : undefined;
    });
  return saving;
}

function replace(name: string, draft: Omit<Draft, "name" | "editedAt"> | null): void {
  const { [name]: before, ...others } = drafts.peek();
  const after = draft && { ...draft, name, editedAt: Date.now() };
  drafts.value = after ? { ...others, [name]: after } : others;
  if (after) unsaved.set(after.key, after);
  if (before && before.key !== after?.key) unsaved.set(before.key, null);
  save();
}

/** The draft of a form. `about` names what the form answers now; a draft keeps the one that it began with. */
export function draftOf(name: string, about: string | null = null) {
  const draft: Draft | undefined = drafts.value[name];
  const isSending = sending.value.includes(name);
  const amend = (change: Partial<Draft>) => {
    const now = drafts.peek()[name];
    if (now) replace(name, { ...now, ...change });
  };
  const text = (field = "text") => draft?.fields[field] ?? "";

  function set(field: string, value: string): void {
    if (sending.peek().includes(name)) return;
    const now = drafts.peek()[name] ?? { key: crypto.randomUUID(), about, fields: {} };
    const fields = { ...now.fields, [field]: value };
    replace(name, Object.values(fields).some(Boolean) ? { ...now, fields } : null);
  }

  return {
    text,
    set,
    exists: draft !== undefined,
    isSending,
    about: draft ? draft.about : about,
    isOutdated: draft !== undefined && draft.about !== about && !isSending,
    /** For an input element. */
    field: (field = "text") => ({
      value: text(field),
      readOnly: isSending,
      onInput: (event: { currentTarget: { value: string } }) =>
        set(field, event.currentTarget.value),
    }),
    clear: () => replace(name, null),
    /** Attaches the draft to what the form is about now. */
    carryOver: () => amend({ about }),
    /** Gives the draft a new idempotency key, so it is not taken for an earlier version that was sent. */
    renewKey: () => amend({ key: crypto.randomUUID() }),
    /** Runs a command under the draft's key, and forgets the draft if that succeeds. */
    async send<Result>(command: (key: string | undefined) => Promise<Result>): Promise<Result> {
      sending.value = [...sending.peek(), name];
      try {
        await save();
        const result = await command(draft?.key);
        replace(name, null);
        return result;
      } finally {
        sending.value = sending.peek().filter((other) => other !== name);
      }
    },
  };
}

export type FormDraft = ReturnType<typeof draftOf>;
