import { TroupeError } from "@troupe/core";
import type { Store } from "@troupe/workspace";

/** How far a follower has read. */
export interface Cursor {
  /** The log position up to which it has received the messages. */
  messages: number;
  /** The same for state changes. They are sent after the messages, so this is never ahead of `messages`. */
  changes: number;
  /** The position of the last transcript entry that it has received in full. */
  entries: number;
  /** How many lines of the next entry it has received. */
  lines: number;
}

export const BEGINNING: Cursor = { messages: 0, changes: 0, entries: 0, lines: 0 };

export function cursorNow(store: Store): Cursor {
  return store.read(() => {
    const end = store.log.end();
    return { messages: end, changes: end, entries: store.transcripts.end(), lines: 0 };
  });
}

export function cursorText({ messages, changes, entries, lines }: Cursor): string {
  return `${messages}-${changes}-${entries}-${lines}`;
}

export function parseCursor(store: Store, text: string): Cursor {
  const invalid = (msg: string) => new TroupeError("validation", "invalid_cursor", msg);
  const isCursor = typeof text === "string" && /^\d{1,15}(-\d{1,15}){3}$/.test(text);
  const [messages = 0, changes = 0, entries = 0, lines = 0] = isCursor
    ? text.split("-").map(Number)
    : [];
  if (!isCursor || changes > messages) throw invalid('Give the "cursor" of an event as "after".');
  const now = cursorNow(store);
  if (messages > now.messages || entries > now.entries) {
    throw invalid(
      "This cursor is ahead of the workspace. It comes from another one, or the database has been restored. Start without it.",
    );
  }
  return { messages, changes, entries, lines };
}
