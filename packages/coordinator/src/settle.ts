import type { Draft } from "./draft.js";
import { rootOf, threadOf } from "./queries.js";

/** Draws the consequences of a command. It runs after each, so no command can leave a chain stalled. */
export function settle(draft: Draft): void {
  wakeSessions(draft);
  endIfOver(draft);
}

/** A session that owes nothing is left asleep: what arrived is delivered when its opener writes. */
function wakeSessions(draft: Draft): void {
  for (const { id, phase, inbox, thread } of draft.state.sessions.values()) {
    if (phase === "idle" && inbox.length > 0 && threadOf(draft.state, thread).state === "open") {
      draft.record({ type: "turn-queued", session: id });
    }
  }
}

function endIfOver(draft: Draft): void {
  const { state } = draft;
  const root = rootOf(state);
  if (!state.operation.open || root.state === "open" || root.escalated) return;
  if ([...state.sessions.values()].every(({ phase }) => phase === "idle")) {
    draft.record({ type: "operation-ended" });
  }
}
