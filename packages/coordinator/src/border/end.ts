import type { Draft } from "../decision/draft.js";
import { borderOf, isPending, isUnderWay, silenceEndsAt } from "../state/border.js";
import { threadOf, treeOf } from "../state/queries.js";
import type { Cause, Ending, Thread } from "../state/state.js";
import { close, closeBelow, closeUnanswered, stopSessions } from "../threads/close.js";
import { threadsWaitingForWorkingCopy } from "../threads/lease.js";

const SILENCE: Cause = { code: "silence", msg: "There was no sign of life for two hours." };
const DEADLOCK: Cause = {
  code: "would_deadlock",
  msg: "It needs a working copy that an older chain holds, and that chain waits for one that this chain holds.",
};

/** Closes a thread on this side. A commissioner that still waits is woken with the reason. */
export function endBorder(
  draft: Draft,
  thread: Thread,
  ending: Ending,
  { tell }: { tell: boolean },
) {
  draft.record({ type: "border-closed", thread: thread.id, ending, tell });
  if (!isUnderWay(thread)) return;
  if (ending.as === "rejected") closeUnanswered(draft, thread, ending.cause, "rejected");
  else if (borderOf(thread).side === "out")
    closeUnanswered(draft, thread, ending.cause, "canceled");
  else close(draft, thread, "withdrawn");
}

/** Ends a border thread and any work left under it. An answer that has already crossed stays valid. */
export function closeBorder(draft: Draft, id: string, ending: Ending, how: { tell: boolean }) {
  const thread = threadOf(draft.state, id);
  if (isPending(thread)) endBorder(draft, thread, ending, how);
  if (borderOf(thread).side === "out") return;
  closeBelow(draft, thread);
  stopSessions(draft, treeOf(draft.state, thread));
}

export function markMissing(draft: Draft, id: string, missing: boolean): void {
  const thread = threadOf(draft.state, id);
  if (isPending(thread) && missing !== !!borderOf(thread).missing) {
    draft.record({ type: "border-missing", thread: id, missing });
  }
}

export function afterCrossing(draft: Draft, id: string, number: number, refusal?: Cause): void {
  const thread = threadOf(draft.state, id);
  if (borderOf(thread).outgoing[0]?.number !== number) return;
  if (!refusal) draft.record({ type: "crossing-delivered", thread: id, number });
  else {
    const isFirst = number === 1 && borderOf(thread).side === "out";
    const ending = borderOf(thread).ending ?? {
      as: isFirst ? "rejected" : "canceled",
      cause: refusal,
    };
    endBorder(draft, thread, ending, { tell: false });
  }
}

export function checkBorder(draft: Draft, id: string, lastSign: number): void {
  const thread = () => threadOf(draft.state, id);
  const isDue = () => draft.context.now >= (silenceEndsAt(thread()) ?? Number.POSITIVE_INFINITY);
  if (!isDue()) return;
  if (lastSign > borderOf(thread()).lastSign) {
    draft.record({ type: "border-life-seen", thread: id, at: lastSign });
  }
  if (isDue()) endBorder(draft, thread(), { as: "canceled", cause: SILENCE }, { tell: true });
}

/** Breaks a deadlock between chains by rejecting every thread that waits for the working copy here. */
export function afterLineCheck(draft: Draft, deadlock: boolean): void {
  const { lease, lineChecked } = draft.state.operation;
  if (lease !== "wanted") return;
  if (!lineChecked) draft.record({ type: "line-checked" });
  if (!deadlock) return;
  for (const { id } of threadsWaitingForWorkingCopy(draft.state, draft.context.catalogue)) {
    const thread = threadOf(draft.state, id);
    if (thread.border)
      endBorder(draft, thread, { as: "rejected", cause: DEADLOCK }, { tell: true });
    else if (thread.state === "open") closeUnanswered(draft, thread, DEADLOCK, "rejected");
  }
}
