import { isCrossing, isUnderWay } from "./border/queries.js";
import { closeBelow } from "./close.js";
import type { Draft } from "./draft.js";
import { claimWorkingCopy, exclusiveTurnOf, leaveLineIfIdle } from "./lease.js";
import { handOverIfQuiet, isInTransit } from "./machines/transfer.js";
import { busySessions, openThreads, rootOf, threadOf, wakefulSessions } from "./queries.js";
import { RecordMap } from "./record-map.js";
import { advance } from "./rounds/advance.js";
import type { Thread } from "./state.js";

const openRounds = RecordMap.where<Thread>(
  ({ target, state }) => target === "channel" && state === "open",
);

/** Draws the consequences of a command. It runs after each, so no command can leave a chain stalled. */
export function settle(draft: Draft): void {
  if (isInTransit(draft.state)) handOverIfQuiet(draft);
  else {
    advanceRounds(draft);
    wakeSessions(draft);
  }
  endIfOver(draft);
  leaveLineIfIdle(draft);
}

/** One round's move may be another's cue, so this goes on until none has anything to add. */
function advanceRounds(draft: Draft): void {
  let known: number;
  do {
    known = draft.facts.length;
    for (const { id } of openRounds(draft.state.threads)) {
      const thread = threadOf(draft.state, id);
      if (thread.state === "open") advance(draft, thread);
    }
  } while (draft.facts.length > known);
}

function wakeSessions(draft: Draft): void {
  for (const { id, role } of wakefulSessions(draft.state).sort((a, b) => a.since - b.since)) {
    if (role !== "exclusive" || (claimWorkingCopy(draft) && !exclusiveTurnOf(draft.state))) {
      draft.record({ type: "turn-queued", session: id });
    }
  }
}

function endIfOver(draft: Draft): void {
  const { state } = draft;
  const root = rootOf(state);
  if (!state.operation.open || root.state === "open" || root.escalated) return;
  if (busySessions(state.sessions).length > 0 || openThreads(state.threads).length > 0) return;
  // Another workspace may still wait for the answer to a question, which nobody will give now.
  if (state.threads.values().some(isUnderWay)) closeBelow(draft, root);
  if (!isCrossing(draft.state)) draft.record({ type: "operation-ended" });
}
