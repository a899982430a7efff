import { type Catalogue, channelOf } from "../catalogue/catalogue.js";
import { isExclusive } from "../catalogue/steps.js";
import type { Draft } from "../decision/draft.js";
import { sessionsToWake, threadOf } from "../state/queries.js";
import { RecordMap } from "../state/record-map.js";
import type { Session, State, Thread } from "../state/state.js";

const pendingRounds = RecordMap.where<Thread>(({ round }) => round?.phase === "pending");
const firstExclusiveTurn = RecordMap.firstWhere<Session>(
  ({ role, phase }) => role === "exclusive" && phase !== "idle",
);

/** Joins the line for the working copy, and says whether the operation now holds it, or has a worktree and needs none. */
export function claimWorkingCopy(draft: Draft): boolean {
  if (draft.state.operation.worktree) return true;
  if (draft.state.operation.lease === "none") draft.record({ type: "lease-requested" });
  if (draft.state.operation.lease === "wanted" && draft.context.isWorkingCopyFree()) {
    draft.record({ type: "lease-granted" });
  }
  return draft.state.operation.lease === "held";
}

/** Leaves the line if the waiting work was withdrawn. Otherwise the operation would later hold the lease unused. */
export function leaveLineIfIdle(draft: Draft): void {
  const { state, context } = draft;
  if (state.operation.lease !== "wanted") return;
  if (threadsWaitingForWorkingCopy(state, context.catalogue).length === 0) {
    draft.record({ type: "lease-forgone" });
  }
}

export function threadsWaitingForWorkingCopy(state: State, catalogue: Catalogue): Thread[] {
  if (state.operation.worktree) return [];
  const sessions = sessionsToWake(state).filter(({ role }) => role === "exclusive");
  const rounds = pendingRounds(state.threads).filter(({ to }) =>
    isExclusive(catalogue, channelOf(catalogue, to)),
  );
  return [...sessions.map(({ thread }) => threadOf(state, thread)), ...rounds];
}

/** The `exclusive` session that is taking a turn, if any. Only one may at a time. */
export function exclusiveTurnOf(state: State): Session | undefined {
  return firstExclusiveTurn(state.sessions);
}
