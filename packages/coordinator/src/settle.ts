import type { Draft } from "./draft.js";
import { claimWorkingCopy, exclusiveTurnOf, takeLeaseIfFree } from "./lease.js";
import { rootOf, threadOf } from "./queries.js";
import { advance } from "./rounds/advance.js";

/** Draws the consequences of a command. It runs after each, so no command can leave a chain stalled. */
export function settle(draft: Draft): void {
  takeLeaseIfFree(draft);
  advanceRounds(draft);
  wakeSessions(draft);
  endIfOver(draft);
}

/** One round's move may be another's cue, so this goes on until none has anything to add. */
function advanceRounds(draft: Draft): void {
  let known: number;
  do {
    known = draft.facts.length;
    for (const { id, target } of draft.state.threads.values()) {
      if (target !== "channel") continue;
      const thread = threadOf(draft.state, id);
      if (thread.state === "open") advance(draft, thread);
    }
  } while (draft.facts.length > known);
}

/** A session that owes nothing is left asleep: what arrived is delivered when its opener writes. */
function wakeSessions(draft: Draft): void {
  const wakeful = [...draft.state.sessions.values()].filter(
    ({ phase, inbox, thread }) =>
      phase === "idle" && inbox.length > 0 && threadOf(draft.state, thread).state === "open",
  );
  for (const { id, role } of wakeful.sort((a, b) => a.since - b.since)) {
    if (role !== "exclusive" || (claimWorkingCopy(draft) && !exclusiveTurnOf(draft.state))) {
      draft.record({ type: "turn-queued", session: id });
    }
  }
}

function endIfOver(draft: Draft): void {
  const { state } = draft;
  const root = rootOf(state);
  if (!state.operation.open || root.state === "open" || root.escalated) return;
  const busy =
    [...state.sessions.values()].some(({ phase }) => phase !== "idle") ||
    [...state.threads.values()].some((thread) => thread.state === "open");
  if (!busy) draft.record({ type: "operation-ended" });
}
