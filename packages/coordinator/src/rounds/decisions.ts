import { TroupeError } from "@troupe/core";
import { channelOf } from "../catalogue/catalogue.js";
import { stepOf } from "../catalogue/steps.js";
import type { Draft } from "../decision/draft.js";
import { roundMoved } from "../facts/facts.js";
import { handedBack, partyOfRound, roundOf } from "../state/members.js";
import type { Message, Thread } from "../state/state.js";
import { passSteeringOn } from "../threads/steer.js";

// How the opener can continue a halted round without starting a new one.

/** Passes the reply to the members that asked, in their own threads, and continues the round at their step. */
export function answerQuestion(draft: Draft, thread: Thread, reply: Message): void {
  draft.record({ type: "round-continued", thread: thread.id, reply: reply.id });
  for (const member of handedBack(draft.state, thread)) {
    passOn(draft, thread, member, reply);
    if (member.round?.phase === "asking") answerQuestion(draft, member, reply);
  }
}

export function checkAcceptable({ id, round, state }: Thread): void {
  if (round?.phase === "stopped" && state === "answered") return;
  throw new TroupeError(
    "conflict",
    "nothing_to_accept",
    `--accept lets a round go on that has run out of passes or has an unanswered step, and thread ${id} has none. Reply without the flag.`,
  );
}

/** The round that stopped, which may be a nested one, goes on with the step's `next`, or ends if it has none. */
export function accept(draft: Draft, thread: Thread, words: Message): void {
  const nested = handedBack(draft.state, thread);
  if (nested.length > 0) {
    draft.record({ type: "round-continued", thread: thread.id });
    for (const member of nested) {
      passOn(draft, thread, member, words);
      accept(draft, member, words);
    }
    return;
  }
  const channel = channelOf(draft.context.catalogue, thread.to);
  const stopped = stepOf(channel, roundOf(thread).entry.step);
  // A `land` step is retried and not skipped, since skipping it would leave the work unlanded.
  const step = (stopped?.job?.kind === "land" ? stopped.id : stopped?.next) ?? "";
  const person = words.from.kind === "person" || undefined;
  draft.record(roundMoved(thread.id, { step, by: "accept", words: words.id, person }));
}

function passOn(draft: Draft, thread: Thread, member: Thread, reply: Message): void {
  const body = draft.context.wording.replyToQuestion(reply);
  draft.post(
    { thread: member.id, from: partyOfRound(thread), kind: "request", body, composed: true },
    [reply],
  );
  passSteeringOn(draft, member.id);
}
