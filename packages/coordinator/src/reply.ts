import { TroupeError } from "@troupe/core";
import { termsOf } from "./catalogue/terms.js";
import type { Reply } from "./decision/commands.js";
import type { Draft } from "./decision/draft.js";
import { accept, answerQuestion, checkAcceptable } from "./rounds/decisions.js";
import { allowLanding, awaitsLanding, continueLanding } from "./rounds/jobs.js";
import { holdsReply } from "./rules.js";
import { isHandedOn } from "./state/members.js";
import {
  interruptedSessions,
  outstandingOf,
  owesAnswer,
  pathToRoot,
  questionsTo,
  sessionOf,
  threadOf,
} from "./state/queries.js";
import type { Message, Party, Session, State, Thread } from "./state/state.js";
import { checkBody } from "./threads/open.js";
import { askHandOver } from "./transfer.js";

/** The session that serves a thread answers in it; its opener asks again. Nobody else may write. */
export function reply(draft: Draft, command: Reply): Message | undefined {
  const { state } = draft;
  const { from } = command;
  checkBody(command.body);
  const thread = threadMeant(state, command);
  checkStillOpen(state, thread, from);
  checkQuestion(thread, command.answers);
  if (command.machine !== undefined) askHandOver(draft, from, thread.id, command.machine);
  if (from.kind === "session" && from.session === thread.session) {
    return answer(draft, sessionOf(state, from.session), command);
  }
  if (mayAsk(state, from, thread)) return askAgain(draft, thread, command);
  const own = from.kind === "session" ? sessionOf(state, from.session).thread : state.operation.id;
  throw new TroupeError(
    "refused",
    "not_your_thread",
    `Thread ${thread.id} is between ${thread.opener.name} and ${thread.to}. Yours is ${own}.`,
  );
}

/**
 * The opener may ask again, and in a member's thread so may whoever asked for the round. Any person counts as
 * the opener of a person's thread, because people on one machine share an account.
 */
function mayAsk(state: State, party: Party, { opener }: Thread): boolean {
  if (opener.kind === "round") return mayAsk(state, party, threadOf(state, opener.thread));
  if (opener.kind === "person") return party.kind === "person";
  return party.kind === "session" && opener.kind === "session" && opener.session === party.session;
}

function checkStillOpen(state: State, thread: Thread, from: Party): void {
  const served = from.kind === "session" ? sessionOf(state, from.session).thread : thread.id;
  const wasMoved =
    from.kind === "session" && from.session === thread.session && served !== thread.id;
  const next = wasMoved
    ? `You now serve thread ${served}.`
    : "Start the next thing with `nxc send --to`.";
  if (isHandedOn(state, thread)) {
    const asking = pathToRoot(state, thread).find(({ member }) => !member);
    if (thread.escalated && from.kind === "person" && asking?.round?.phase === "asking") {
      const msg = `Answer this question in the channel's thread, which passes it on: \`nxc reply --thread ${asking.id}\`.`;
      throw new TroupeError("refused", "round_closed", msg);
    }
    const msg = `Thread ${thread.id} belongs to a round that has moved on, and is closed. ${next}`;
    throw new TroupeError("refused", "round_closed", msg);
  }
  if (thread.border?.ending) {
    const { as, cause } = thread.border.ending;
    const msg = `Thread ${thread.id} was ${as}, and takes no more replies. ${cause.msg}`;
    throw new TroupeError("refused", "thread_closed", msg);
  }
  if (thread.state === "withdrawn" || thread.state === "stale") {
    const msg = `Thread ${thread.id} is ${thread.state}, and takes no more replies. ${next}`;
    throw new TroupeError("refused", "thread_closed", msg);
  }
}

function checkQuestion({ id, answer }: Thread, answers: Reply["answers"]): void {
  if (answers === undefined || answers === answer) return;
  const since = answer === null ? "somebody has replied" : "a new message has come";
  const msg = `In thread ${id}, ${since} since this reply was written. It was not sent.`;
  throw new TroupeError("conflict", "question_changed", msg);
}

function threadMeant(state: State, { thread, from, flag }: Reply): Thread {
  if (thread !== undefined) return threadOf(state, thread);
  if (from.kind !== "session") throw new Error("A person's reply names its thread");
  const session = sessionOf(state, from.session);
  const questions = questionsTo(state, session);
  if (questions.length > 0 && flag !== "escalate" && flag !== "needs-rework") {
    throw new TroupeError(
      "validation",
      "ambiguous_thread",
      `More than one conversation is open for you, so name one with --thread: ${session.thread}, ` +
        `which you serve, or ${listOf(questions)}, which you were asked about.`,
    );
  }
  return threadOf(state, session.thread);
}

function answer(draft: Draft, session: Session, { from, body, flag }: Reply): Message | undefined {
  const escalate = flag === "escalate";
  if (flag === "accept" || flag === "restart") {
    const msg = `Only the opener of thread ${session.thread} may ${flag}. Reply without the flag.`;
    throw new TroupeError("refused", "opener_only", msg);
  }
  if (!owesAnswer(draft.state, session)) {
    throw new TroupeError(
      "conflict",
      "already_answered",
      `You have already answered thread ${session.thread}, and that ended your turn.`,
    );
  }
  const outstanding = outstandingOf(draft.state, session);
  if (outstanding.length > 0 && !escalate) {
    throw new TroupeError(
      "refused",
      "commission_outstanding",
      `A reply would say that you are finished, but you have not yet read the answer to ${listOf(outstanding)}. ` +
        "End your turn without replying, and you will be woken with it.",
    );
  }
  if (!escalate && holdsReply(draft, session)) return undefined;
  const needsRework = flag === "needs-rework";
  const terms =
    needsRework &&
    termsOf(draft.state, draft.context.catalogue, threadOf(draft.state, session.thread));
  if (terms && !terms.mayRework && !terms.contract) {
    const msg =
      "No step sends work back from here. The verdict is on record, and counts against the operation's result.";
    draft.warnings.push({ code: "verdict_dropped", msg });
  }
  const kind = escalate ? "escalation" : "answer";
  return draft.post({ thread: session.thread, from, kind, body, needsRework });
}

function askAgain(draft: Draft, thread: Thread, { from, body, flag, id, machine }: Reply): Message {
  const { state } = draft;
  if (flag === "needs-rework") {
    const msg =
      "Only the one who answers gives a verdict, so the reply was posted without --needs-rework.";
    draft.warnings.push({ code: "verdict_dropped", msg });
  }
  if (flag === "restart" && thread.target !== "channel") {
    const msg = `--restart starts a channel's round anew, and ${thread.to} is a persona. \`nxc send\` starts a fresh session.`;
    throw new TroupeError("validation", "nothing_to_restart", msg);
  }
  const landsAnyway = flag === "accept" && from.kind === "person" && awaitsLanding(state, thread);
  if (landsAnyway) allowLanding(draft, { accept: true, approved: false });
  else if (flag === "accept") checkAcceptable(thread);
  if (thread.job) {
    const msg = `Thread ${thread.id} is a step that needs no model, and takes no reply. Write in ${state.operation.id}.`;
    throw new TroupeError("refused", "thread_closed", msg);
  }
  if (flag === "escalate") {
    throw new TroupeError(
      "validation",
      "opener_cannot_escalate",
      `You opened thread ${thread.id}, and only the one who owes the answer can escalate in it.`,
    );
  }
  if (from.kind === "session" && !owesAnswer(state, sessionOf(state, from.session))) {
    throw new TroupeError("refused", "turn_over", "Your own reply has already ended your turn.");
  }
  if (!state.operation.open) draft.record({ type: "operation-reopened" });
  if (from.kind === "person" && interruptedSessions(state).length > 0) {
    draft.warnings.push({
      code: "operation_interrupted",
      msg: `The operation is interrupted. \`nxc resume --thread ${thread.id}\` continues it.`,
    });
  }
  const message = draft.post({ thread: thread.id, from, kind: "request", body, ...(id && { id }) });
  if (landsAnyway) continueLanding(draft, thread, message);
  else if (flag === "accept") accept(draft, thread, message);
  // The session that asked cannot move with the chat, so a reply that names another machine starts a new round.
  else if (thread.round?.phase === "asking" && flag !== "restart" && machine === undefined) {
    answerQuestion(draft, thread, message);
  }
  return message;
}

function listOf(threads: Thread[]): string {
  return threads.map(({ id, to }) => `${id} (${to})`).join(", ");
}
