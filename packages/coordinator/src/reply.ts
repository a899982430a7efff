import { TroupeError } from "@troupe/core";
import type { Reply } from "./commands.js";
import type { Draft } from "./draft.js";
import { checkBody } from "./limits.js";
import {
  commissionsOf,
  interruptedSessions,
  outstandingOf,
  owesAnswer,
  sessionOf,
  threadOf,
} from "./queries.js";
import type { Message, Party, Session, State, Thread } from "./state.js";

/** The session that serves a thread answers in it; its opener asks again. Nobody else may write. */
export function reply(draft: Draft, command: Reply): Message {
  const { state } = draft;
  const { from } = command;
  checkBody(command.body);
  const thread = threadMeant(state, command);
  if (from.kind === "session" && from.session === thread.session) {
    return answer(draft, sessionOf(state, from.session), command);
  }
  if (isOpener(from, thread)) return askAgain(draft, thread, command);
  const own = from.kind === "session" ? sessionOf(state, from.session).thread : state.operation.id;
  throw new TroupeError(
    "refused",
    "not_your_thread",
    `Thread ${thread.id} is between ${thread.opener.name} and ${thread.to}. Yours is ${own}.`,
  );
}

/** Any person stands for the person who opened a thread: on one machine they share an account. */
function isOpener(party: Party, { opener }: Thread): boolean {
  if (party.kind === "person") return opener.kind === "person";
  return opener.kind === "session" && opener.session === party.session;
}

function threadMeant(state: State, { thread, from, escalate }: Reply): Thread {
  if (thread !== undefined) return threadOf(state, thread);
  if (from.kind === "person") throw new Error("A person's reply names its thread");
  const session = sessionOf(state, from.session);
  const questions = commissionsOf(state, session).filter(({ escalated }) => escalated);
  if (questions.length > 0 && !escalate) {
    throw new TroupeError(
      "validation",
      "ambiguous_thread",
      `More than one conversation is open for you, so name one with --thread: ${session.thread}, ` +
        `which you serve, or ${listOf(questions)}, which you were asked about.`,
    );
  }
  return threadOf(state, session.thread);
}

function answer(draft: Draft, session: Session, { from, body, escalate }: Reply): Message {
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
  return draft.post({
    thread: session.thread,
    from,
    kind: escalate ? "escalation" : "answer",
    body,
  });
}

function askAgain(draft: Draft, thread: Thread, { from, body, escalate }: Reply): Message {
  const { state } = draft;
  if (escalate) {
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
  return draft.post({ thread: thread.id, from, kind: "request", body });
}

function listOf(threads: Thread[]): string {
  return threads.map(({ id, to }) => `${id} (${to})`).join(", ");
}
