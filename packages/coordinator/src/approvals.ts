// A guard of the kind `approval` holds a call until a person has said yes or no to exactly that input.

import { TroupeError } from "@troupe/core";
import type { Approve } from "./decision/commands.js";
import type { Draft } from "./decision/draft.js";
import { awaitingApproval, NEEDS_APPROVAL, sessionOf } from "./state/queries.js";
import type { HeldCall, Session } from "./state/state.js";

export const isUndecided = ({ approval }: Session): boolean => !!approval && !approval.verdict;

/** An approval's id starts with its session's. */
export const sessionOfApproval = (id: string): string => id.replace(/-\d+$/, "");

/** A turn ends at the call that needs approval, so each turn has at most one approval. */
export function askApproval(draft: Draft, id: string, call: HeldCall): void {
  const session = sessionOf(draft.state, id);
  if (isUndecided(session)) return;
  draft.record({ type: "approval-asked", session: id, approval: `${id}-${session.turn}`, call });
}

export function waitForApproval(draft: Draft, { id, persona, approval }: Session): void {
  const cause = { code: NEEDS_APPROVAL, msg: `${persona} wants to call ${approval?.tool}.` };
  draft.record({ type: "turn-interrupted", session: id, cause });
}

export function approve(draft: Draft, { from, approval, approved, note }: Approve): void {
  if (from.kind !== "person" || from.via) {
    throw new TroupeError("refused", "people_only", "Only a person may decide on a call.");
  }
  const waiting = awaitingApproval(draft.state).find((it) => it.approval.id === approval);
  if (!waiting) {
    const { id } = draft.state.operation;
    const msg = `No call waits under ${approval}: it has been decided, or its work has ended. \`nxc status --thread ${id}\` shows what waits now.`;
    throw new TroupeError("conflict", "not_awaiting_approval", msg);
  }
  const session = waiting.id;
  draft.record({ type: "approval-decided", session, approval, approved, by: from.name, note });
  draft.record({ type: "turn-queued", session });
}
