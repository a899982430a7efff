import { TroupeError } from "@troupe/core";
import type { Channel, Job } from "@troupe/declarations";
import { type Catalogue, channelOf } from "../catalogue/catalogue.js";
import { type RoundStep, stepOf } from "../catalogue/steps.js";
import type { FinishJob, Land } from "../decision/commands.js";
import type { Draft } from "../decision/draft.js";
import { lastPasses, memberThreadsOf, ofLastStep } from "../state/members.js";
import { rootOf, sessionOf, threadOf } from "../state/queries.js";
import { RecordMap } from "../state/record-map.js";
import type { Member, Message, Party, State, Thread } from "../state/state.js";

import { openThread, subjectOf } from "../threads/open.js";
import { claimWorktree } from "../threads/worktree.js";
import { accept as acceptStep, answerQuestion } from "./decisions.js";
import { isRed, obstaclesToLanding } from "./result.js";

// Steps that need no model, and landing. The host does the work, and answers in the step's thread.

export function openJob(
  draft: Draft,
  job: Job,
  place: { parent: Thread; opener: Party; member?: Member },
): string {
  const body = job.kind === "run" ? job.command : `land: ${job.how}`;
  const id = openThread(draft, { ...place, to: job.kind, job, subject: subjectOf(body), refs: {} });
  draft.post({ thread: id, from: place.opener, kind: "request", body });
  return id;
}

export function finishJob(draft: Draft, { thread: id, outcome, body }: FinishJob): void {
  const { state, to } = threadOf(draft.state, id);
  if (state !== "open") return;
  const kind = outcome === "stuck" ? "escalation" : "answer";
  draft.post({
    thread: id,
    from: { kind: "engine", name: to },
    kind,
    body,
    needsRework: outcome === "rework",
  });
}

export const openLandings = RecordMap.where<Thread>(
  ({ job, state }) => job?.kind === "land" && state === "open",
);

/**
 * The open threads that do not wait for a landing. An operation has one branch, so a landing beside them
 * would take their work along before its checks and its review.
 */
export function besideLandings(state: State, catalogue: Catalogue): Thread[] {
  const open = state.threads.values().filter((thread) => thread.state === "open");
  const landings = open.filter((it) => it.job?.kind === "land" || isAboutToLand(catalogue, it));
  const waiting = new Set(landings);
  for (const { parent, opener } of waiting) {
    if (parent !== null) waiting.add(threadOf(state, parent));
    // A session that has moved on to a later pass waits in its current thread for what it commissioned earlier.
    if (opener.kind === "session")
      waiting.add(threadOf(state, sessionOf(state, opener.session).thread));
  }
  return open.filter((thread) => !waiting.has(thread));
}

const isAboutToLand = (catalogue: Catalogue, { to, round }: Thread): boolean =>
  round?.phase === "pending" &&
  stepOf(channelOf(catalogue, to), round.entry.step)?.job?.kind === "land";

/** A `run` step that must pass on whatever lands. */
export interface CheckStep extends Omit<Extract<Job, { kind: "run" }>, "kind"> {
  step: string;
  /** The git tree that it last ran on, if it has run. */
  ranOn?: string | null | undefined;
}

/** The `run` steps of each channel's newest round, one per command, including those that a failed check blocked. */
export function standingChecks(state: State, catalogue: Catalogue): CheckStep[] {
  const byCommand = new Map<string, CheckStep>();
  for (const thread of state.threads.values().filter(({ round }) => round !== null)) {
    for (const pass of lastPasses(memberThreadsOf(state, thread))) {
      const { job, member, checks } = pass;
      if (job?.kind !== "run") continue;
      byCommand.set(job.command, { ...job, step: member.step, ranOn: checks?.at(-1)?.tree });
      if (!isRed(pass)) continue;
      for (const { id, job } of stepsAfter(channelOf(catalogue, thread.to), member.step)) {
        if (job?.kind === "run" && !byCommand.has(job.command))
          byCommand.set(job.command, { ...job, step: id });
      }
    }
  }
  return [...byCommand.values()];
}

/** The steps that follow this one if each passes, up to and including a `land` step. */
function stepsAfter(channel: Channel, id: string): RoundStep[] {
  const found = new Set([stepOf(channel, id) as RoundStep]);
  for (const { next, job } of found) {
    if (next && job?.kind !== "land") found.add(stepOf(channel, next) as RoundStep);
  }
  return [...found].slice(1);
}

/** Whether the check has passed on this exact tree, or has failed on it and a person has accepted that. */
export function isCheckedOn(state: State, { command, ranOn }: CheckStep, tree: string): boolean {
  const settles = ({ id, checks = [] }: Thread) =>
    checks.some(
      (check) =>
        check.command === command &&
        check.tree === tree &&
        (check.exitCode === 0 || state.operation.accepted?.includes(id)),
    );
  return ranOn === tree || state.threads.values().some(settles);
}

/** Whether a round, or a nested one, is halted because its `land` step escalated or asked for rework in vain. */
export function awaitsLanding(state: State, thread: Thread): boolean {
  const { round } = thread;
  if (round?.phase !== "asking" && round?.phase !== "stopped") return false;
  const last = ofLastStep(memberThreadsOf(state, thread));
  return last.some((it) => it.job?.kind === "land" || (it.escalated && awaitsLanding(state, it)));
}

/** Retries the `land` step at which the round is halted. */
export function continueLanding(draft: Draft, thread: Thread, words: Message): void {
  if (thread.round?.phase === "asking") answerQuestion(draft, thread, words);
  else acceptStep(draft, thread, words);
}

/** Allows the landing. If something has not passed, it throws a refusal unless `accept` is set. */
export function allowLanding(
  draft: Draft,
  { accept, approved }: { accept: boolean; approved: boolean },
): void {
  const obstacles = obstaclesToLanding(draft.state, draft.context.catalogue);
  if (obstacles.length > 0 && !accept) {
    const msg = `The work has not passed: ${obstacles.map(({ msg }) => msg).join(" ")} Add --accept to land it all the same.`;
    throw new TroupeError("refused", "not_passed", msg);
  }
  const last = draft.state.threads
    .values()
    .findLast(({ job, answer }) => job?.kind === "land" && answer);
  const red = accept && last && isRed(last) ? [last.id] : [];
  const accepted = [...obstacles.map(({ thread }) => thread), ...red];
  draft.record({ type: "landing-allowed", accepted, approved });
}

/** `nxc land`: continues a `land` step that waits for it, or else lands an operation that has ended. */
export function land(draft: Draft, { from, accept }: Land): Message | undefined {
  const root = rootOf(draft.state);
  const { id, open } = draft.state.operation;
  checkBranch(draft.state, from, "land");
  if (awaitsLanding(draft.state, root)) {
    allowLanding(draft, { accept, approved: true });
    const message = draft.post({ thread: id, from, kind: "request", body: "Land it." });
    continueLanding(draft, root, message);
    return message;
  }
  if (open && root.escalated) {
    const msg = `Operation ${id} waits for your answer at an earlier step. Give it with \`nxc reply --thread ${id}\`, and add --accept to go on over what has not passed.`;
    throw new TroupeError("conflict", "not_finished", msg);
  }
  if (open || root.state !== "answered") {
    const msg = `Operation ${id} ${open ? "has not finished" : "was withdrawn"}, so it cannot land. \`nxc status --thread ${id}\` shows where it stands.`;
    throw new TroupeError("conflict", "not_finished", msg);
  }
  draft.record({ type: "operation-reopened" });
  openJob(draft, { kind: "land", how: "merge" }, { parent: root, opener: from });
  allowLanding(draft, { accept, approved: true });
  claimWorktree(draft);
  return undefined;
}

export function discard(draft: Draft, from: Party): void {
  const { id, open } = draft.state.operation;
  checkBranch(draft.state, from, "discard");
  if (open) {
    const msg = `Operation ${id} is still open. \`nxc withdraw --thread ${id}\` ends it first.`;
    throw new TroupeError("conflict", "not_finished", msg);
  }
  draft.record({ type: "branch-discarded" });
}

function checkBranch({ operation: { id, worktree } }: State, from: Party, verb: string): void {
  if (from.kind !== "person")
    throw new TroupeError(
      "refused",
      "people_only",
      `Only a person may ${verb} an operation's work.`,
    );
  if (worktree?.hasBranch) return;
  const why = worktree?.landed
    ? `It landed as ${worktree.landed.commit}.`
    : worktree
      ? "It changed nothing, or was discarded."
      : "It did not work in a worktree.";
  throw new TroupeError(
    "conflict",
    "no_branch",
    `Operation ${id} has no branch to ${verb}. ${why}`,
  );
}
