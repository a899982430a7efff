import type { Draft } from "./draft.js";
import type { Session, State } from "./state.js";

/** Joins the line for the working copy, and says whether the operation now holds it. */
export function claimWorkingCopy(draft: Draft): boolean {
  if (draft.state.operation.lease === "none") draft.record({ type: "lease-requested" });
  takeLeaseIfFree(draft);
  return draft.state.operation.lease === "held";
}

export function takeLeaseIfFree(draft: Draft): void {
  if (draft.state.operation.lease === "wanted" && draft.context.isWorkingCopyFree()) {
    draft.record({ type: "lease-granted" });
  }
}

/** Of the personas that declare `exclusive`, one takes a turn at a time. This is the one that does. */
export function exclusiveTurnOf(state: State): Session | undefined {
  return [...state.sessions.values()].find(
    ({ role, phase }) => role === "exclusive" && phase !== "idle",
  );
}
