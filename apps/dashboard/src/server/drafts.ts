import type { Workspace } from "@troupe/engine";
import { z } from "zod";
import { text } from "./call.js";

export const draftSchema = z.strictObject({
  /** Its id, and the idempotency key of the command that sends it. */
  key: text,
  /** The form that it was typed in. */
  name: text,
  fields: z.record(text, text),
  /** What it was written for, such as the id of a question. */
  about: text.nullable(),
  editedAt: z.number(),
});

export type Draft = z.output<typeof draftSchema>;

/**
 * Unsent text is kept in the workspace's state. A browser's storage belongs to the port, so a restart would
 * lose it, and the next program on that port could read it.
 */
export function draftsIn({ readPageRecords, writePageRecord }: Workspace) {
  const sending = new Map<string, Promise<unknown>>();
  const read = async () =>
    (await readPageRecords("drafts")).flatMap((it) => draftSchema.safeParse(it).data ?? []);
  const save = (key: string, draft: Draft | null) => writePageRecord("drafts", key, draft);
  return {
    save,
    /** Oldest first. It waits for those that are being sent, so none that was delivered is among them. */
    async unsent(): Promise<Draft[]> {
      await Promise.allSettled((await read()).map(({ key }) => sending.get(key)));
      return (await read()).sort((a, b) => a.editedAt - b.editedAt);
    },
    /** Forgets the draft of a command that succeeds, whether or not its page is still there. */
    send<Result>(key: string, command: Promise<Result>): Promise<Result> {
      const sent = command
        .then(async (result) => {
          await save(key, null);
          return result;
        })
        .finally(() => sending.delete(key));
      sending.set(key, sent);
      return sent;
    },
  };
}
