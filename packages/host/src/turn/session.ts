import { isDeepStrictEqual } from "node:util";
import { type Session, sessionOf } from "@troupe/coordinator";
import { textOf } from "@troupe/models";
import type { TranscriptEntry } from "@troupe/runtime";
import type { WorkflowPowers } from "@troupe/services/workflows/callers";
import type { Caller, Storage } from "@troupe/workspace";

/** The session whose turn it is. */
export interface SessionRef {
  storage: Storage;
  operation: string;
  session: string;
}

/** What a caller inside the host sends with, when its message may have to wait for something. */
export type SenderFor = WorkflowPowers["senderFor"];

export function currentSession({ storage, operation, session }: SessionRef): Session {
  return sessionOf(storage.store.operations.recent(operation), session);
}

export function callerOf(ref: SessionRef): Caller {
  const { operation, session } = ref;
  return { kind: "session", session, name: currentSession(ref).persona, operation };
}

export type ContextReader = () => TranscriptEntry[];

/**
 * Reads a session's transcript from its newest compaction on. Of the rows that it has, it fetches only
 * the last again, to see that they have not been pruned.
 */
export function contextReader({ storage, session }: SessionRef): ContextReader {
  let entries: TranscriptEntry[] = [];
  let position = 0;
  return () => {
    const { ofSession } = storage.store.transcripts;
    let rows = ofSession(session, position - 1);
    if (position > 0 && !isDeepStrictEqual(rows.shift()?.entry, entries.at(-1))) {
      entries = [];
      rows = ofSession(session);
    }
    for (const { seq, entry } of rows) {
      if (entry.kind === "compaction") entries = [];
      entries.push(entry);
      position = seq;
    }
    return [...entries];
  };
}

/**
 * The session's last words in this turn or, since a reminder starts a new turn, in the one before. Nothing earlier is
 * read, so the cost does not grow with the session.
 */
export function lastWordsOf({ storage, session }: SessionRef): string {
  let turns = 0;
  for (const { entry } of storage.store.transcripts.newestFirst(session)) {
    if (entry.kind === "input" && ++turns === 2) break;
    const speech = speechIn(entry);
    if (speech.trim() !== "") return speech;
  }
  return "";
}

function speechIn(entry: TranscriptEntry): string {
  if (entry.kind === "output") return entry.text;
  return entry.kind === "response" ? textOf(entry.blocks) : "";
}
