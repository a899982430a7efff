import { channelOf } from "../catalogue/catalogue.js";
import { type RoundStep, stepOf } from "../catalogue/steps.js";
import type { PreconditionsRan } from "../decision/commands.js";
import type { Draft } from "../decision/draft.js";
import { sessionOf, threadOf } from "../state/queries.js";
import type { State, Thread } from "../state/state.js";
import { finish } from "./finish.js";
import { startStep } from "./step.js";

/** A refusal fails the `send` that is still waiting for it. Later, it is escalated to the opener. */
export function afterPreconditions(
  draft: Draft,
  { thread: id, stepNumber, refusal }: PreconditionsRan,
) {
  const thread = threadOf(draft.state, id);
  const { round } = thread;
  if (round?.phase !== "checking" || round.stepNumber !== stepNumber) return;
  const channel = channelOf(draft.context.catalogue, thread.to);
  if (!refusal) {
    startStep(draft, thread, channel, stepOf(channel, round.entry.step) as RoundStep);
  } else if (round.attended && senderStillWaits(draft.state, thread)) {
    const { name, problem, output } = refusal;
    const msg = `The precondition "${name}" of ${channel.name} ${problem}, so nothing was started.`;
    const rejection = { code: "precondition_refused", msg: [msg, output].join("\n").trimEnd() };
    draft.record({ type: "thread-closed", thread: id, as: "withdrawn", rejection });
  } else {
    finish(draft, thread, channel, { kind: "refused", ...refusal });
  }
}

/** If the sending session's turn has ended, its `send` no longer waits, and only a message can wake it. */
function senderStillWaits(state: State, { opener, openedAt, unread }: Thread): boolean {
  if (unread.length > 0) return false;
  if (opener.kind !== "session") return true;
  const { phase, since } = sessionOf(state, opener.session);
  return phase === "running" && since <= openedAt;
}
