import { type Channel, modelFor, type Stage, summaryModelFor } from "@troupe/declarations";
import { withRoundsAbove } from "../state/members.js";
import { threadOf } from "../state/queries.js";
import type { Contract, Session, State, Thread } from "../state/state.js";
import { type Catalogue, channelOf, findPersona } from "./catalogue.js";
import { asksForDiff, type RoundStep, stepOf } from "./steps.js";

/** A channel, and the step of it that a thread was opened for. */
export interface ChannelStep {
  channel: Channel;
  step: RoundStep;
}

/** The steps that a thread belongs to, innermost first: one, and one more for each nested channel. */
export function stepsAround(
  state: State,
  catalogue: Catalogue,
  { member, parent }: Thread,
): ChannelStep[] {
  if (member === null || parent === null) return [];
  const above = threadOf(state, parent);
  const channel = channelOf(catalogue, above.to);
  const step = stepOf(channel, member.step) as RoundStep;
  return [{ channel, step }, ...stepsAround(state, catalogue, above)];
}

/** What the enclosing steps require of whoever serves a thread. A nested channel passes this on to its members. */
export interface Terms {
  /** Outermost first. */
  tasks: string[];
  stage: Stage | undefined;
  mayRework: boolean;
  withDiff: boolean;
  /** Set only for the threads that give the root's final answer. */
  contract: Contract | undefined;
}

export function termsOf(state: State, catalogue: Catalogue, thread: Thread): Terms {
  const around = stepsAround(state, catalogue, thread);
  return {
    tasks: around.flatMap(({ step }) => step.task ?? []).reverse(),
    stage: around.find(({ step }) => step.stage)?.step.stage,
    mayRework: around.some(({ step }) => step.rework),
    contract:
      state.operation.contract && answersRoot(state, catalogue, thread)
        ? state.operation.contract
        : undefined,
    withDiff: around.some(({ channel, step }) => asksForDiff(channel, step)),
  };
}

/** Whether the thread is the root, or a member that no persona's step follows in any round up to the root. */
function answersRoot(state: State, catalogue: Catalogue, thread: Thread): boolean {
  const isLast = (channel: Channel, { next }: RoundStep): boolean => {
    const following = next === undefined ? undefined : stepOf(channel, next);
    return !following || (!!following.job && isLast(channel, following));
  };
  return (
    withRoundsAbove(state, thread).at(-1)?.parent === null &&
    stepsAround(state, catalogue, thread).every(({ channel, step }) => isLast(channel, step))
  );
}

/** The model for the thread that a session serves now. A step's `stage` overrides the persona's. */
export function modelOf(catalogue: Catalogue, state: State, session: Session): string {
  const { settings } = catalogue;
  const thread = threadOf(state, session.thread);
  if (session.role === "summary") return summaryModelFor(channelOf(catalogue, thread.to), settings);
  const { model, stage } = findPersona(catalogue, session.persona);
  return modelFor({ model, stage: termsOf(state, catalogue, thread).stage ?? stage }, settings);
}
