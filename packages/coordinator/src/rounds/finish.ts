import type { Channel } from "@troupe/declarations";
import { channelOf } from "../catalogue/catalogue.js";
import { stepOf } from "../catalogue/steps.js";
import type { Draft } from "../decision/draft.js";
import type { Contribution, Report } from "../decision/wording.js";
import { handedBack, lastPasses, memberThreadsOf, partyOfRound } from "../state/members.js";
import { threadOf } from "../state/queries.js";
import type { Message, Session, State, Thread } from "../state/state.js";
import { contributionsOf } from "./briefing.js";

/** Ends a round that ran all its steps, with a summary if the channel asks for one. */
export function complete(draft: Draft, thread: Thread, channel: Channel): void {
  const answered = memberThreadsOf(draft.state, thread).some(({ answer }) => answer !== null);
  if (!channel.summary || !answered) finish(draft, thread, channel, { kind: "complete" });
  else {
    const session = draft.context.ids("session");
    draft.record({ type: "summary-started", thread: thread.id, session });
  }
}

/** If the model gave no summary, the answers are passed through, so that none is lost. */
export function finishSummary(draft: Draft, session: Session, summary: string): void {
  const thread = threadOf(draft.state, session.thread);
  const channel = channelOf(draft.context.catalogue, thread.to);
  finish(draft, thread, channel, { kind: "complete" }, summary.trim() || undefined);
}

/** Answers the opener, once. */
export function finish(
  draft: Draft,
  thread: Thread,
  channel: Channel,
  ending: Report["ending"],
  summary?: string,
): void {
  const answers = answersOf(draft.state, thread, channel, draft.message);
  const { report } = draft.context.wording;
  const silent = answers.filter(({ message }) => !message);
  const done = ending.kind === "complete" || ending.kind === "accepted";
  const halt = haltOf(draft.state, thread, ending);
  // The opener cannot continue a nested round, whose thread closes with the round above, or a round with an
  // unread request, which starts the next round at once.
  const next =
    thread.member === null && thread.unread.length === 0
      ? { thread: thread.id, after: halt.type }
      : undefined;
  const shown = summary ? silent : answers;
  draft.record(halt);
  draft.post(
    {
      thread: thread.id,
      from: partyOfRound(thread),
      kind: done ? "answer" : "escalation",
      body: report({ channel: channel.name, next, ending, summary, answers: shown }),
      composed: summary === undefined,
      needsRework: done && passesVerdictUp(draft.state, thread, channel),
    },
    shown.map(({ message }) => message),
  );
}

/** Whether the round is over, or can be taken up again by an answer to its question or by `--accept`. */
function haltOf(state: State, thread: Thread, { kind }: Report["ending"]) {
  const halt = <Type extends string>(type: Type) => ({ type, thread: thread.id });
  if (kind === "out-of-passes" || kind === "unanswered" || kind === "red")
    return halt("round-stopped");
  // A request that was written before the question is no answer to it.
  if (kind !== "escalated" || thread.unread.length > 0) return halt("round-ended");
  const members = handedBack(state, thread);
  if (members.every(({ round }) => round?.phase === "stopped")) return halt("round-stopped");
  const questions = members.flatMap(({ round, answer }) =>
    round?.phase === "asking" ? (round.questions?.at(-1)?.asked ?? []) : (answer ?? []),
  );
  return { ...halt("round-asked"), questions };
}

export function answersOf(
  state: State,
  thread: Thread,
  channel: Channel,
  message: (id: string) => Message,
): Contribution[] {
  return contributionsOf(channel, memberThreadsOf(state, thread), message);
}

/** Whether a rework verdict that no step here acts on must go up to the step that targets this channel. */
function passesVerdictUp(state: State, thread: Thread, channel: Channel): boolean {
  return lastPasses(memberThreadsOf(state, thread)).some(
    ({ member, needsRework }) => needsRework && !stepOf(channel, member.step)?.rework,
  );
}
