import type { Catalogue } from "../catalogue/catalogue.js";
import { lastPasses, memberThreadsOf } from "../state/members.js";
import { childrenOf, pathToRoot, rootOf, threadOf } from "../state/queries.js";
import type { State, Thread } from "../state/state.js";

/** Whether the work behind an operation's answer passed, was accepted by a person without passing, or failed. */
export type Result = "succeeded" | "accepted" | "failed";

export interface Reason {
  code: "step_unanswered" | "needs_rework" | "check_failed" | "not_landed";
  /** The step's id, or else the name of the member or persona. */
  step: string;
  thread: string;
  msg: string;
}

/** A thread that has not passed. */
interface Shortfall {
  code: Reason["code"];
  thread: Thread;
  /** Who has accepted it, if anybody has. */
  acceptedBy?: "person" | "persona";
}

/** `reasons` is what makes it `failed`, or else what a person has accepted. */
export function resultOf(
  state: State,
  catalogue: Catalogue,
): { result: Result | null; reasons: Reason[] } {
  const root = rootOf(state);
  if (root.state !== "answered" || root.escalated) return { result: null, reasons: [] };
  const all = allShortfalls(state);
  const failing = all.filter(({ acceptedBy }) => acceptedBy !== "person");
  const reasons = (failing.length > 0 ? failing : all).map((it) => reasonOf(state, catalogue, it));
  if (failing.length > 0) return { result: "failed", reasons };
  return { result: all.length > 0 ? "accepted" : "succeeded", reasons };
}

/** The shortfalls so far that no person has accepted. Any of them blocks a landing. */
export function obstaclesToLanding(state: State, catalogue: Catalogue): Reason[] {
  return allShortfalls(state)
    .filter(({ code, acceptedBy }) => code !== "not_landed" && acceptedBy !== "person")
    .map((it) => reasonOf(state, catalogue, it));
}

function allShortfalls(state: State): Shortfall[] {
  const root = rootOf(state);
  const commissions = standingCommissions(state);
  const below = (thread: Thread) =>
    shortfallsIn(state, thread, ({ session }) => commissions.get(session) ?? []);
  // Only the last `nxc land` counts, and only until the work is taken up again.
  const landing = childrenOf(state, root).findLast(({ job, member }) => job && !member);
  const isCurrent = landing && root.state === "answered" && landing.openedAt >= root.since;
  const { accepted = [] } = state.operation;
  const landedRed = accepted
    .map((id) => threadOf(state, id))
    .filter((thread) => thread.job?.kind === "land" && isRed(thread))
    .map((thread): Shortfall => ({ code: "check_failed", thread }));
  const landedAt = state.threads.values().findLast(hasLanded)?.since ?? -1;
  return [...below(root), ...(isCurrent ? below(landing) : []), ...landedRed]
    .filter(({ code, thread }) => code !== "not_landed" || thread.since > landedAt)
    .map((it) => (accepted.includes(it.thread.id) ? { ...it, acceptedBy: "person" } : it));
}

const hasLanded = ({ job, state, needsRework, escalated }: Thread): boolean =>
  job?.kind === "land" && state === "answered" && !needsRework && !escalated;

/** Whether the last check that the thread ran has failed. */
export const isRed = ({ checks }: Thread): boolean =>
  (checks?.at(-1) ?? { exitCode: 0 }).exitCode !== 0;

/** Whether a member gave no answer and nobody accepted that. A nested channel is judged by its own members. */
export function isUnanswered(state: State, member: Thread): boolean {
  return shortfallsIn(state, member, () => []).some(
    ({ code, acceptedBy }) => code === "step_unanswered" && !acceptedBy,
  );
}

function shortfallsIn(
  state: State,
  thread: Thread,
  commissionsOf: (thread: Thread) => Thread[],
): Shortfall[] {
  const { round } = thread;
  const below = (child: Thread) => shortfallsIn(state, child, commissionsOf);
  if (thread.job && (thread.needsRework || thread.escalated)) {
    return [{ code: thread.job.kind === "run" ? "check_failed" : "not_landed", thread }];
  }
  if (gaveNoAnswer(thread)) return [{ code: "step_unanswered", thread }];
  if (thread.state === "withdrawn") return [];
  if (!round) {
    const own: Shortfall[] = thread.needsRework ? [{ code: "needs_rework", thread }] : [];
    return [...own, ...commissionsOf(thread).flatMap(below)];
  }
  const inSteps = lastPasses(memberThreadsOf(state, thread)).flatMap((member) => {
    const by = round.accepted?.find(
      ({ stepNumber }) => stepNumber === member.member.stepNumber,
    )?.by;
    return below(member).map((it) => ({
      ...it,
      acceptedBy: it.acceptedBy === "person" ? it.acceptedBy : (by ?? it.acceptedBy),
    }));
  });
  // An escalated round with no shortfall in its steps, such as one that a precondition stopped and nobody retried.
  const isCutShort = thread.escalated && inSteps.length === 0;
  return isCutShort ? [{ code: "step_unanswered", thread }] : inSteps;
}

/** An escalation counts as no answer, except from a channel, whose members' threads give the reason instead. */
function gaveNoAnswer({ state, rejection, escalated, round }: Thread): boolean {
  return state === "stale" || rejection !== null || (escalated && !round);
}

/**
 * Each session's commissions, except superseded ones. A commission is superseded if, after it ended, the
 * session sent another to the same persona or channel, and that one was not withdrawn, escalated or left
 * unanswered.
 */
function standingCommissions(state: State): Map<string | null, Thread[]> {
  const bySession = new Map<string | null, Thread[]>();
  const lastOpened = new Map<string, number>();
  for (const thread of state.threads.values().reverse()) {
    if (thread.opener.kind !== "session") continue;
    const { session } = thread.opener;
    const key = `${session} ${thread.to}`;
    if (thread.since <= (lastOpened.get(key) ?? -1)) continue;
    if (
      !lastOpened.has(key) &&
      !gaveNoAnswer(thread) &&
      thread.state !== "withdrawn" &&
      !thread.escalated
    )
      lastOpened.set(key, thread.openedAt);
    if (!bySession.get(session)?.unshift(thread)) bySession.set(session, [thread]);
  }
  return bySession;
}

function reasonOf(
  state: State,
  catalogue: Catalogue,
  { code, thread, acceptedBy }: Shortfall,
): Reason {
  const declared = pathToRoot(state, thread).find(
    ({ member, parent }) =>
      member && catalogue.channel(threadOf(state, parent as string).to)?.steps.length,
  )?.member?.step;
  const who = thread.job
    ? thread.job.kind === "run"
      ? `The check ${declared}`
      : "The change"
    : declared === undefined
      ? thread.to
      : `${thread.to}, at the step ${declared},`;
  const accepted = acceptedBy ? ` A ${acceptedBy} accepted that.` : "";
  return {
    code,
    step: declared ?? thread.to,
    thread: thread.id,
    msg: `${who} ${whatHappened(code, thread)}.${accepted}`,
  };
}

function whatHappened(
  code: Reason["code"],
  { state, rejection, border, substituted }: Thread,
): string {
  if (code === "check_failed") return "is red";
  if (code === "not_landed") return "has not landed";
  if (code === "needs_rework") return "asked for rework in its last verdict";
  const cause = rejection ?? border?.ending?.cause;
  if (cause) return `gave no answer (${cause.code})`;
  if (state === "stale") return "ran out of time without an answer";
  return substituted ? "gave no answer" : "handed the work back, and got no reply";
}
