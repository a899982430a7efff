import { TroupeError } from "@troupe/core";
import type { Settings } from "@troupe/declarations";
import type { EndTurn } from "./commands.js";
import type { Draft } from "./draft.js";
import { interruptedSessions, outstandingOf, owesAnswer, sessionOf } from "./queries.js";
import { finishSummary } from "./rounds/finish.js";
import type { Party, Session } from "./state.js";
import type { Silence } from "./wording.js";

export function startTurn(draft: Draft, id: string, turn: number): void {
  const session = sessionOf(draft.state, id);
  if (session.phase === "queued" && session.turn === turn) {
    draft.record({ type: "turn-started", session: id });
  }
}

export function mayRequest(session: Session, settings: Settings): boolean {
  return session.requests < settings.maxTurns;
}

/** A turn that leaves its thread unanswered is followed by a wake-up, a reminder or an escalation. */
export function endTurn(draft: Draft, { session: id, turn, outcome, lastWords }: EndTurn): void {
  const { settings } = draft.context.catalogue;
  const session = sessionOf(draft.state, id);
  const { phase } = session;
  if (phase === "idle" || phase === "interrupted" || session.turn !== turn) return;
  if (outcome.kind === "interrupted" && (phase === "queued" || owesAnswer(draft.state, session))) {
    const cause = { code: outcome.code, msg: outcome.msg };
    draft.record({ type: "turn-interrupted", session: id, cause });
    return;
  }
  draft.record({ type: "turn-ended", session: id });
  if (!owesAnswer(draft.state, session)) return;
  if (session.role === "summary") {
    finishSummary(draft, session, outcome.kind === "ended" ? lastWords : "");
    return;
  }

  const escalate = (why: Silence) => substitute(draft, session, why, lastWords);
  if (outcome.kind === "stuck") escalate(outcome);
  else if (!mayRequest(session, settings))
    escalate({ kind: "max-turns", limit: settings.maxTurns });
  else if (session.inbox.length > 0 || outstandingOf(draft.state, session).length > 0) return;
  else if (session.reminded) escalate({ kind: "no-answer" });
  else draft.record({ type: "session-reminded", session: id });
}

function substitute(draft: Draft, session: Session, why: Silence, lastWords: string): void {
  draft.post({
    thread: session.thread,
    from: { kind: "session", session: session.id, name: session.persona },
    kind: "escalation",
    body: draft.context.wording.substitution(session.persona, why, lastWords),
    substituted: true,
  });
}

export function resume(draft: Draft, from: Party): void {
  if (from.kind !== "person") {
    throw new TroupeError("refused", "people_only", "Only a person may resume an operation.");
  }
  const sessions = interruptedSessions(draft.state);
  if (sessions.length === 0) {
    const { id } = draft.state.operation;
    throw new TroupeError(
      "conflict",
      "not_interrupted",
      `Operation ${id} is not interrupted. \`nxc status --thread ${id}\` shows where it stands.`,
    );
  }
  for (const { id } of sessions) draft.record({ type: "turn-queued", session: id });
}
