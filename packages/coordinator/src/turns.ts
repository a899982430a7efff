import { TroupeError } from "@troupe/core";
import type { Budget } from "@troupe/declarations";
import { isUndecided, waitForApproval } from "./approvals.js";
import { raiseBudgets } from "./budgets/raise.js";
import { budgetStop } from "./budgets/stop.js";
import type { Catalogue } from "./catalogue/catalogue.js";
import type { EndTurn } from "./decision/commands.js";
import type { Draft } from "./decision/draft.js";
import type { Silence } from "./decision/wording.js";
import { finishSummary } from "./rounds/finish.js";
import { interruptedSessions, outstandingOf, owesAnswer, sessionOf } from "./state/queries.js";
import type { Party, Session, State } from "./state/state.js";

export function startTurn(draft: Draft, id: string, turn: number): void {
  const session = sessionOf(draft.state, id);
  if (session.phase === "queued" && session.turn === turn) {
    draft.record({ type: "turn-started", session: id });
  }
}

export function mayRequest(state: State, catalogue: Catalogue, session: Session): boolean {
  const isLeft = session.requests < mostRequests(catalogue, session);
  return isLeft && !isUndecided(session) && !budgetStop(state, catalogue, [session]);
}

function mostRequests(catalogue: Catalogue, { persona }: Session): number {
  return Math.min(catalogue.settings.maxTurns, catalogue.persona(persona)?.maxTurns ?? Infinity);
}

/** A turn that leaves its thread unanswered is followed by a wake-up, a reminder or an escalation. */
export function endTurn(draft: Draft, command: EndTurn): void {
  const { session: id, turn, outcome, lastWords = () => "" } = command;
  const session = sessionOf(draft.state, id);
  const { phase } = session;
  if (phase === "idle" || phase === "interrupted" || session.turn !== turn) return;
  if (outcome.kind === "interrupted" && (phase === "queued" || owesAnswer(draft.state, session))) {
    const cause = { code: outcome.code, msg: outcome.msg };
    draft.record({ type: "turn-interrupted", session: id, cause });
    return;
  }
  if (isUndecided(session) && owesAnswer(draft.state, session)) {
    waitForApproval(draft, session);
    return;
  }
  // A summary that has been written needs no further request.
  const written = session.role === "summary" && lastWords() !== "";
  if (owesAnswer(draft.state, session) && !written && pauseForBudget(draft, session)) return;
  draft.record({ type: "turn-ended", session: id });
  if (!owesAnswer(draft.state, session)) return;
  if (session.role === "summary") {
    finishSummary(draft, session, outcome.kind === "ended" ? lastWords() : "");
    return;
  }

  const escalate = (why: Silence) => substitute(draft, session, why, lastWords());
  const limit = mostRequests(draft.context.catalogue, session);
  if (outcome.kind === "stuck") escalate(outcome);
  else if (session.requests >= limit) escalate({ kind: "max-turns", limit });
  else if (session.inbox.length > 0 || outstandingOf(draft.state, session).length > 0) return;
  else if (session.reminded) escalate({ kind: "no-answer" });
  else draft.record({ type: "session-reminded", session: id });
}

/**
 * Interrupts or requeues a turn that a budget may have cut short, so that it does not count as the persona
 * failing to answer. Returns whether it did.
 */
function pauseForBudget(draft: Draft, session: Session): boolean {
  const cause =
    budgetStop(draft.state, draft.context.catalogue, [session]) ??
    draft.context.sharedBudgetStop?.(session);
  if (cause) draft.record({ type: "turn-interrupted", session: session.id, cause });
  else if (session.raisedInTurn === session.turn) {
    draft.record({ type: "turn-queued", session: session.id });
  } else return false;
  return true;
}

function substitute(draft: Draft, session: Session, why: Silence, lastWords: string): void {
  draft.post({
    thread: session.thread,
    from: { kind: "session", session: session.id, name: session.persona },
    kind: "escalation",
    body: draft.context.wording.noAnswerEscalation(session.persona, why, lastWords),
    substituted: true,
  });
}

export function resume(draft: Draft, from: Party, budget: Budget = {}): void {
  if (from.kind !== "person") {
    throw new TroupeError("refused", "people_only", "Only a person may resume an operation.");
  }
  const sessions = interruptedSessions(draft.state);
  if (draft.state.operation.worktree?.failure) draft.record({ type: "worktree-resumed" });
  else if (sessions.length === 0) {
    const { id } = draft.state.operation;
    throw new TroupeError(
      "conflict",
      "not_interrupted",
      `Operation ${id} is not interrupted. \`nxc status --thread ${id}\` shows where it stands.`,
    );
  }
  raiseBudgets(draft, sessions, budget);
  for (const { id } of sessions) draft.record({ type: "turn-queued", session: id });
}
