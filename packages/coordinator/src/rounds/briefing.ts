import type { Channel } from "@troupe/declarations";
import { asksForDiff, isOrdered, type RoundStep, stepOf, stepsOf } from "../catalogue/steps.js";
import type { Draft } from "../decision/draft.js";
import type { Briefing, Commission, Contribution } from "../decision/wording.js";
import { type MemberThread, memberThreadsOf, ofLastStep, roundOf } from "../state/members.js";
import type { Message, Thread } from "../state/state.js";

/** Each member's briefing when the round enters a step. Members with identical briefings share one object. */
export function briefingsFor(
  draft: Draft,
  thread: Thread,
  channel: Channel,
  step: RoundStep,
): (member: string) => Briefing {
  const { entry, number } = roundOf(thread);
  const members = memberThreadsOf(draft.state, thread);
  const previous = ofLastStep(members);
  const told = (from: MemberThread[]) => contributionsOf(channel, from, draft.message);
  const input = step.input ?? defaultInput(channel, step, entry.by, members);
  // Rework findings and an overruled verdict get their own section, so they are left out of `answers`.
  const setApart = new Set(entry.by === "rework" || entry.by === "accept" ? previous : []);
  const answers = input
    .flatMap((id) => ofLastStep(members.filter(({ member }) => member.step === id)))
    .filter((member) => !setApart.has(member));
  const commission = commissionOf(thread, draft.message);
  // Once the opener has added to the request, every step with any input is given the request and the additions.
  const isAmended = commission.questions.length > 0 || number > 1;
  const asked = input.includes("request") || (isAmended && input.length > 0);
  const before = input.includes("request") ? memberThreadsOf(draft.state, thread, number - 1) : [];
  const lastRound = told(ofLastStep(before).filter(({ answer }) => !isQuestion(thread, answer)));
  const ownPass = ofLastStep(members.filter(({ member }) => member.step === step.id));
  const common: Briefing = {
    channel: channel.name,
    description: channel.description,
    withDiff: asksForDiff(channel, step),
    ...(asked ? commission : { earlier: [], requests: [], questions: [] }),
    lastRound,
    answers: told(answers),
    ownFindings: told(
      ownPass.filter((it) => it.needsRework && !setApart.has(it) && !answers.includes(it)),
    ),
    ...(entry.by === "rework" && {
      rework: {
        ...passes(channel, members),
        notice: channel.reworkNotice,
        findings: told(previous),
      },
    }),
    ...(entry.by === "accept" && {
      override: { words: draft.message(entry.words), verdict: told(previous) },
    }),
  };
  // An ordered channel starts again at its first step, which must know what the opener's reply refers to.
  const seesAll =
    channel.visibility === "all_members" || (isOrdered(channel) && isFirst(channel, step));
  if (seesAll || (lastRound.length === 0 && common.questions.length === 0)) return () => common;
  const own = new Map(lastRound.map((answer) => [answer.from, [answer]]));
  const questionsFor = (member: string) =>
    common.questions.map(({ asked, reply }) => ({
      asked: asked.filter(({ from }) => isOrdered(channel) || from.name === member),
      reply,
    }));
  return (member) => ({
    ...common,
    lastRound: own.get(member) ?? [],
    questions: questionsFor(member),
  });
}

const isQuestion = ({ round }: Thread, message: string | null) =>
  round?.questions?.some(({ asked }) => asked.includes(message ?? ""));

/** A reply to a question does not count as a request, even if it started a new round. */
export function commissionOf(thread: Thread, message: (id: string) => Message): Commission {
  const { earlier, requests, questions = [] } = roundOf(thread);
  const own = (ids: string[]) =>
    ids.filter((id) => !questions.some(({ reply }) => reply === id)).map(message);
  const isRestart = own(requests).length === 0;
  return {
    earlier: isRestart ? [] : own(earlier),
    requests: own(isRestart ? earlier : requests),
    questions: questions.flatMap(({ asked, reply }) =>
      reply ? { asked: asked.map(message), reply: message(reply) } : [],
    ),
  };
}

/** The messages whose bodies a briefing holds. */
export function quotedIn(briefing: Briefing) {
  const { earlier, lastRound, requests, questions, answers, ownFindings, rework, override } =
    briefing;
  const said = (contributions: Contribution[] = []) => contributions.map(({ message }) => message);
  return [
    ...earlier,
    ...said(lastRound),
    ...requests,
    ...questions.flatMap(({ asked, reply }) => [...asked, reply]),
    ...said([...ownFindings, ...answers]),
    ...said(rework?.findings),
    override?.words,
    ...said(override?.verdict),
  ];
}

/** A member that was not waited for contributes nothing. */
export function contributionsOf(
  channel: Channel,
  members: readonly MemberThread[],
  message: (id: string) => Message,
): Contribution[] {
  return members
    .filter(({ state }) => state === "answered" || state === "stale")
    .map(({ id, to, member, answer }) => ({
      from: to,
      thread: id,
      ...(channel.steps.length > 0 && { step: member.step, pass: member.pass }),
      message: answer === null ? undefined : message(answer),
    }));
}

/** The request at the first step, and otherwise the previous answer. Rework repeats the step's original input. */
function defaultInput(
  channel: Channel,
  step: RoundStep,
  by: string,
  members: MemberThread[],
): string[] {
  const first = isFirst(channel, step);
  const leadsHere = ({ member }: MemberThread) => stepOf(channel, member.step)?.next === step.id;
  const before = by === "rework" ? members.findLast(leadsHere) : members.at(-1);
  if (!before || (by === "rework" && first)) return ["request"];
  // After a step that timed out, the request is all there is to work from.
  // A check that passed says little, so the answer that it checked is given too.
  const worked = members.findLast(({ job }) => !job);
  if (before.job) return [...(worked ? [worked.member.step] : ["request"]), before.member.step];
  const needsRequest = first || before.state === "stale";
  return needsRequest ? ["request", before.member.step] : [before.member.step];
}

function isFirst(channel: Channel, { id }: RoundStep): boolean {
  return stepsOf(channel)[0]?.id === id;
}

/** The attempt that the newest verdict asks for, and how many its step allows. */
export function passes(
  channel: Channel,
  members: readonly MemberThread[],
): { pass: number; max: number } {
  const step = members.at(-1)?.member.step ?? "";
  const verdicts = members.filter(({ member, needsRework }) => member.step === step && needsRework);
  return { pass: verdicts.length + 1, max: stepOf(channel, step)?.rework?.maxPasses ?? 0 };
}
