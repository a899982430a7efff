import { onceEach } from "@troupe/core";
import type { Channel } from "@troupe/declarations";
import { type RoundStep, targetsOf } from "../catalogue/steps.js";
import type { Draft } from "../decision/draft.js";
import { type MemberThread, memberThreadsOf, partyOfRound, roundOf } from "../state/members.js";
import type { Thread } from "../state/state.js";
import { openThread } from "../threads/open.js";
import { passSteeringOn } from "../threads/steer.js";
import { briefingsFor, quotedIn } from "./briefing.js";
import { openJob } from "./jobs.js";

/** Opens a thread for each target of the step that the round is at. */
export function startStep(draft: Draft, thread: Thread, channel: Channel, step: RoundStep): void {
  const { number: round, stepNumber, entry } = roundOf(thread);
  const before = memberThreadsOf(draft.state, thread);
  const pass = before.filter(({ member }) => member.step === step.id).length + 1;
  const from = partyOfRound(thread);
  const resumes = step.resume ?? entry.by === "rework";
  const briefingOf = briefingsFor(draft, thread, channel, step);
  const textOf = onceEach(draft.context.wording.briefing);

  draft.record({ type: "step-started", thread: thread.id });
  if (step.job)
    openJob(draft, step.job, {
      parent: thread,
      opener: from,
      member: { round, stepNumber, step: step.id, pass },
    });
  for (const to of targetsOf(channel, step, thread.opener)) {
    const id = openThread(draft, {
      parent: thread,
      opener: from,
      to,
      subject: thread.subject,
      refs: {},
      member: { round, stepNumber, step: step.id, pass },
      session: resumes ? sessionToResume(before, step, to) : undefined,
    });
    const briefing = briefingOf(to);
    const body = textOf(briefing);
    draft.post({ thread: id, from, kind: "request", body, composed: true }, quotedIn(briefing));
    passSteeringOn(draft, id);
  }
}

/** The member's session from this step, or else its newest in the round. A stopped session is not resumed. */
function sessionToResume(before: MemberThread[], step: RoundStep, to: string): string | undefined {
  const own = before.filter((thread) => thread.to === to && !thread.job);
  const last = own.findLast(({ member }) => member.step === step.id) ?? own.at(-1);
  const stopped = own.some(
    ({ session, state }) => session === last?.session && state !== "answered",
  );
  return stopped ? undefined : (last?.session ?? undefined);
}
