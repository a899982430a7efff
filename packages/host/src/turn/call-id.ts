import { isDeepStrictEqual } from "node:util";
import { sha256 } from "@troupe/core";
import type { ToolCallBlock } from "@troupe/models";
import type { SessionRef } from "./session.js";

/** Limits how far back the transcript is read, so that a call's cost does not grow with the session. */
const ENTRIES_READ = 200;

/**
 * The id that an app's tool is given for a call that is on record. A model's own ids may recur, so it
 * includes the call's place. A call that tries a failed one again takes that one's id.
 */
export function callIdOf({ storage, session }: SessionRef, id: string | undefined): string {
  let first: { seq: number; call: ToolCallBlock } | undefined;
  for (const { seq, call, failed } of newestCalls({ storage, session }, id)) {
    if (!first) {
      first = { seq, call };
      continue;
    }
    const isSame = call.name === first.call.name && isDeepStrictEqual(call.input, first.call.input);
    if (!isSame || failed === undefined) continue;
    if (!failed) break;
    first = { seq, call };
  }
  if (!first) throw new Error(`The call ${id} is not on record`);
  return `call_${sha256(`${session} ${first.seq} ${first.call.id}`).slice(-32)}`;
}

/** The call with this id, and then those before it. `failed` is undefined for one that has no result. */
function* newestCalls({ storage, session }: Omit<SessionRef, "operation">, id: string | undefined) {
  const failures = new Map<string, boolean>();
  let isReached = false;
  let left = ENTRIES_READ;
  for (const { seq, entry } of storage.store.transcripts.newestFirst(session)) {
    if (isReached && --left < 0) return;
    if (entry.kind === "result") failures.set(entry.call, entry.isError);
    if (entry.kind !== "response") continue;
    for (const call of entry.blocks.toReversed()) {
      if (call.type !== "tool_call") continue;
      isReached ||= call.id === id;
      if (isReached) yield { seq, call, failed: failures.get(call.id) };
      failures.delete(call.id);
    }
  }
}
