import { wantsWorktree } from "../catalogue/steps.js";
import type { ReportedWork } from "../decision/commands.js";
import type { Draft } from "../decision/draft.js";
import { busySessions, sessionsToWake, threadOf } from "../state/queries.js";
import type { Cause, Party } from "../state/state.js";
import type { WorktreeState } from "../state/worktree.js";
import { stopSessions } from "./close.js";

export const ENGINE: Party = { kind: "engine", name: "__host__" };

/** Asks for the operation's worktree if it has none at present, and says whether work can start in it. */
export function claimWorktree(draft: Draft): boolean {
  const { worktree } = draft.state.operation;
  if (!worktree || worktree.phase === "none")
    draft.record({ type: "worktree-requested", base: draft.base ?? null });
  return worktree?.phase === "ready";
}

/** Once an operation has a worktree, all of it works there. */
export function needsWorktree({ state, context }: Draft, name: string): boolean {
  return state.operation.worktree !== undefined || wantsWorktree(context.catalogue, name);
}

export const isSaved = ({ ended, saved, failure }: WorktreeState): boolean =>
  saved >= ended && !failure;

/** Removes the worktree before its operation ends or leaves this machine. Says whether it is gone. */
export function releaseWorktree(draft: Draft): boolean {
  const phase = draft.state.operation.worktree?.phase ?? "none";
  if (phase === "opening" || phase === "ready") draft.record({ type: "worktree-closing" });
  return phase === "none";
}

/** What the host reports of its git work. A report on a phase that is over changes nothing. */
export function afterGitWork(draft: Draft, fact: ReportedWork): void {
  const phase = draft.state.operation.worktree?.phase;
  const fits: Record<ReportedWork["type"], boolean> = {
    "worktree-requested": phase === "ready",
    "worktree-opened": phase === "opening",
    "worktree-failed": phase === "opening" || phase === "ready",
    "work-saved": phase === "ready" || phase === "closing",
    "worktree-closed": phase === "closing",
    "landing-prepared": phase === "ready",
    landed: !!draft.state.operation.worktree?.landing,
    "check-ran": true,
    "base-merged": true,
    "pull-request-opened": true,
  };
  if (!fits[fact.type]) return;
  draft.record(fact);
  if (fact.type === "worktree-failed" && phase === "opening") turnAway(draft, fact.cause);
}

/** Escalates every thread that waited for a worktree that could not be made. A reply tries again. */
function turnAway(draft: Draft, cause: Cause): void {
  const { state, context } = draft;
  const waiting = state.threads
    .values()
    .filter(({ state, job, round }) => state === "open" && (job || round?.phase === "pending"));
  const sessions = [...sessionsToWake(state), ...busySessions(state.sessions)];
  stopSessions(
    draft,
    sessions.map(({ thread }) => threadOf(state, thread)),
  );
  for (const thread of new Set([
    ...waiting,
    ...sessions.map(({ thread }) => threadOf(state, thread)),
  ])) {
    if (thread.state !== "open") continue;
    if (thread.round) draft.record({ type: "round-ended", thread: thread.id });
    draft.post({
      thread: thread.id,
      from: ENGINE,
      kind: "escalation",
      body: context.wording.noWorktree(cause),
    });
  }
}
