import type { Draft } from "./decision/draft.js";
import { advance } from "./rounds/advance.js";
import { openLandings } from "./rounds/jobs.js";
import { borderThreads, isCrossing, isStranded, isUnderWay } from "./state/border.js";
import { rootOf, sessionsToWake, threadOf } from "./state/queries.js";
import { RecordMap } from "./state/record-map.js";
import type { Session, Thread } from "./state/state.js";
import { closeBelow } from "./threads/close.js";
import { claimWorkingCopy, exclusiveTurnOf, leaveLineIfIdle } from "./threads/lease.js";
import { claimWorktree, needsWorktree, releaseWorktree } from "./threads/worktree.js";
import { handOverIfQuiet, isInTransit } from "./transfer.js";

/** Rounds that may advance though none of their threads has changed, as when the working copy becomes free. */
const waitingRounds = RecordMap.where<Thread>(
  ({ target, state, round }) =>
    target === "channel" &&
    state === "open" &&
    !["checking", "running", "summarizing"].includes(round?.phase ?? ""),
);

const firstBusySession = RecordMap.firstWhere<Session>(({ phase }) => phase !== "idle");
const firstOpenThread = RecordMap.firstWhere<Thread>(({ state }) => state === "open");

/** Advances whatever a command has unblocked. It runs after each command, so none can leave a chain stalled. */
export function settle(draft: Draft): void {
  if (isInTransit(draft.state)) handOverIfQuiet(draft);
  else {
    advanceRounds(draft);
    wakeSessions(draft);
  }
  endIfOver(draft);
  leaveLineIfIdle(draft);
}

/** Advancing one round can unblock another, so this repeats until nothing changes. */
function advanceRounds(draft: Draft): void {
  let seen = draft.before?.threads;
  let known: number;
  do {
    known = draft.facts.length;
    const { threads } = draft.state;
    const changed = threads.changedSince(seen);
    seen = threads;
    const candidates = new Set<string>();
    for (const { member, parent } of changed) if (member && parent) candidates.add(parent);
    for (const { id } of changed.concat(waitingRounds(threads))) candidates.add(id);
    for (const id of candidates) {
      const thread = threadOf(draft.state, id);
      if (thread.target === "channel" && thread.state === "open") advance(draft, thread);
    }
  } while (draft.facts.length > known);
}

function wakeSessions(draft: Draft): void {
  const { state } = draft;
  // No session is woken during a landing, so that the tree does not change while it is checked and landed.
  if (openLandings(state.threads).length > 0) return;
  const isTaken = exclusiveTurnOf(state) !== undefined;
  const sessions = sessionsToWake(state, { exclusive: !isTaken });
  for (const { id, role, persona } of sessions.sort((a, b) => a.since - b.since)) {
    if (role !== "summary" && needsWorktree(draft, persona) && !claimWorktree(draft)) continue;
    if (role !== "exclusive" || (claimWorkingCopy(draft) && !exclusiveTurnOf(draft.state))) {
      draft.record({ type: "turn-queued", session: id });
    }
  }
}

function endIfOver(draft: Draft): void {
  const { state } = draft;
  const root = rootOf(state);
  if (!state.operation.open || root.state === "open" || root.escalated) return;
  if (firstBusySession(state.sessions) || firstOpenThread(state.threads)) return;
  // Another workspace may still wait for the answer to a question, which nobody will give now.
  if (borderThreads(state.threads).some(isUnderWay)) closeBelow(draft, root);
  if (releaseWorktree(draft) && !isCrossing(draft.state)) draft.record({ type: "operation-ended" });
  // Release the working copy while an answer waits for a commissioning workspace that cannot be found.
  else if (state.operation.lease === "held" && isStranded(draft.state))
    draft.record({ type: "lease-forgone" });
}
