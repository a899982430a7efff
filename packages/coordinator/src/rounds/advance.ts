import type { Channel } from "@troupe/declarations";
import { channelOf } from "../catalogue/catalogue.js";
import {
  isExclusive,
  isOrdered,
  leftOutOf,
  type RoundStep,
  stepOf,
  stepsOf,
} from "../catalogue/steps.js";
import { termsOf } from "../catalogue/terms.js";
import type { Draft } from "../decision/draft.js";
import { roundMoved, roundOpened } from "../facts/facts.js";
import { handedBack, memberThreadsOf, ofLastStep, roundOf } from "../state/members.js";
import { busySessionsIn, treeOf } from "../state/queries.js";
import { RecordMap } from "../state/record-map.js";
import type { State, Thread } from "../state/state.js";
import { closeBelow } from "../threads/close.js";
import { claimWorkingCopy } from "../threads/lease.js";
import { claimWorktree, isSaved, needsWorktree } from "../threads/worktree.js";
import { passes } from "./briefing.js";
import { complete, finish } from "./finish.js";
import { besideLandings } from "./jobs.js";
import { isUnanswered } from "./result.js";
import { startStep } from "./step.js";

const firstOpenMember = RecordMap.firstWhere<Thread>(
  ({ state, member }) => state === "open" && member !== null,
);

/** Takes an open channel thread to its next phase or step, if nothing holds it up. */
export function advance(draft: Draft, thread: Thread): void {
  const channel = channelOf(draft.context.catalogue, thread.to);
  switch (thread.round?.phase) {
    case undefined:
    case "asking":
    case "stopped":
    case "over": {
      const [first] = stepsOf(channel) as [RoundStep];
      closeBelow(draft, thread);
      draft.record(roundOpened(thread.id, first.id));
      return;
    }
    case "pending":
      enter(draft, thread, channel);
      return;
    case "running":
      moveOn(draft, thread, channel);
      return;
    case "checking":
    case "summarizing":
      return;
  }
}

function enter(draft: Draft, thread: Thread, channel: Channel): void {
  const { entry } = roundOf(thread);
  const step = stepOf(channel, entry.step);
  if (!step) {
    // No step follows: the opener has accepted the verdict of the last step.
    const words = draft.message((entry as { words: string }).words);
    finish(draft, thread, channel, { kind: "accepted", words });
    return;
  }
  if (needsWorktree(draft, channel.name) && !claimWorktree(draft)) return;
  if (isExclusive(draft.context.catalogue, channel) && !claimWorkingCopy(draft)) return;
  const { lease, worktree } = draft.state.operation;
  if (isOrdered(channel) && (lease === "held" || worktree)) {
    if (busySessionsIn(draft.state, treeOf(draft.state, thread)).length > 0) return;
  }
  if (worktree && !isSaved(worktree)) return;
  if (step.job?.kind === "land" && besideLandings(draft.state, draft.context.catalogue).length > 0)
    return;
  if (channel.preconditions.length === 0) startStep(draft, thread, channel, step);
  else {
    const attended = draft.attended === thread.id;
    draft.record({ type: "preconditions-started", thread: thread.id, attended });
  }
}

function moveOn(draft: Draft, thread: Thread, channel: Channel): void {
  const step = stepOf(channel, roundOf(thread).entry.step) as RoundStep;
  if (awaitsMember(draft.state, thread, channel, step)) return;

  const members = memberThreadsOf(draft.state, thread);
  const latest = ofLastStep(members);
  // A member that escalated continues once it has a reply, so the threads that it commissioned stay open.
  closeBelow(draft, thread, handedBack(draft.state, thread));
  const move = (to: string, by: "next" | "rework") =>
    draft.record(roundMoved(thread.id, { step: to, by }));
  if (latest.some(({ escalated }) => escalated)) {
    finish(draft, thread, channel, { kind: "escalated" });
  } else if (stopsAtSilence(channel, step) && latest.some((it) => isUnanswered(draft.state, it))) {
    finish(draft, thread, channel, { kind: "unanswered" });
  } else if (step.rework && latest.some(({ needsRework }) => needsRework)) {
    const { pass, max } = passes(channel, members);
    if (pass <= max) move(step.rework.step, "rework");
    else finish(draft, thread, channel, { kind: "out-of-passes", step: step.id, max });
  } else if (step.job && latest.some(({ needsRework }) => needsRework)) {
    // A failed check with no rework step ends the round. If a step of an enclosing channel can ask for
    // rework, the round completes and passes the verdict up to that step.
    const { mayRework } = termsOf(draft.state, draft.context.catalogue, thread);
    finish(
      draft,
      thread,
      channel,
      mayRework ? { kind: "complete" } : { kind: "red", step: step.id },
    );
  } else if (step.next !== undefined) move(step.next, "next");
  else complete(draft, thread, channel);
}

/** If the only expected member is the one who asked, the round waits for all the others. */
function awaitsMember(state: State, thread: Thread, channel: Channel, step: RoundStep): boolean {
  const { expects } = channel;
  const leftOut = leftOutOf(channel, thread.opener);
  const awaitsAll =
    expects === "all" || !expects.some((name) => name !== leftOut && step.targets.includes(name));
  const { stepNumber } = roundOf(thread);
  const isAwaited = ({ parent, member, to }: Thread) =>
    parent === thread.id &&
    member?.stepNumber === stepNumber &&
    (awaitsAll || expects.includes(to));
  return firstOpenMember(state.threads, isAwaited) !== undefined;
}

const stopsAtSilence = (channel: Channel, step: RoundStep) =>
  isOrdered(channel) && (step.onTimeout ?? channel.onTimeout) !== "continue";
