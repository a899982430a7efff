import { childrenOf } from "./queries.js";
import type { Member, Party, Round, State, Thread } from "./state.js";

/** The name under which a channel's rounds write, and its summary is made. */
export const CHANNEL_NAME = "__channel__";

export type MemberThread = Thread & { member: Member };

export function partyOfRound({ id }: Thread): Party {
  return { kind: "round", thread: id, name: CHANNEL_NAME };
}

export function roundOf({ id, round }: Thread): Round {
  if (!round) throw new Error(`Thread ${id} has had no round`);
  return round;
}

/** The members' threads of a round, by default the newest, in the order they were opened. */
export function memberThreadsOf(
  state: State,
  thread: Thread,
  round = roundOf(thread).number,
): MemberThread[] {
  return childrenOf(state, thread).filter(
    (child): child is MemberThread => child.member?.round === round,
  );
}

/** Of these threads, those of the step that was entered last. */
export function ofLastStep(members: readonly MemberThread[]): MemberThread[] {
  return members.filter(({ member }) => member.stepNumber === members.at(-1)?.member.stepNumber);
}

/** Of these threads, those of each step's last pass. */
export function lastPasses(members: readonly MemberThread[]): MemberThread[] {
  const last = new Map(members.map(({ member }) => [member.step, member.stepNumber]));
  return members.filter(({ member }) => last.get(member.step) === member.stepNumber);
}

/** The members of the present step that have escalated. */
export function handedBack(state: State, thread: Thread): MemberThread[] {
  return ofLastStep(memberThreadsOf(state, thread)).filter(({ escalated }) => escalated);
}

/** Whether the round has moved past this member's step, or is no longer running. */
export function isHandedOn(state: State, { member, parent }: Thread): boolean {
  const round = member && state.threads.get(parent ?? "")?.round;
  return !!round && (round.stepNumber !== member.stepNumber || round.phase !== "running");
}

/** The thread, and the channels that it is a member of, nearest first. */
export function withRoundsAbove(state: State, thread: Thread): Thread[] {
  const above = thread.member && state.threads.get(thread.parent ?? "");
  return above ? [thread, ...withRoundsAbove(state, above)] : [thread];
}
