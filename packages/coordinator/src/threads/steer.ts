import { TroupeError } from "@troupe/core";
import type { Steer } from "../decision/commands.js";
import type { Draft } from "../decision/draft.js";
import { withRoundsAbove } from "../state/members.js";
import { interruptedSessions, sessionOf, threadOf, treeOf } from "../state/queries.js";
import type { Message, Thread } from "../state/state.js";
import { checkBody } from "./open.js";

/** Sends a person's message to every session working in a thread or below it, and to later members of its rounds. */
export function steer(draft: Draft, { from, thread: id, body, now }: Steer): Message {
  if (from.kind !== "person") {
    const msg =
      "Only a person may steer. Write to whom you commissioned with `nxc reply --thread`.";
    throw new TroupeError("refused", "people_only", msg);
  }
  checkBody(body);
  const thread = threadOf(draft.state, id);
  checkUnderWay(thread, draft.state.operation.id);
  const message = draft.post({ thread: id, from, kind: "steering", body });
  for (const { session, state } of treeOf(draft.state, thread)) {
    if (session === null || state !== "open") continue;
    draft.record({ type: "session-steered", session, message: message.id });
    if (now && sessionOf(draft.state, session).phase === "running")
      draft.record({ type: "session-stopped", session });
  }
  if (interruptedSessions(draft.state).length > 0) {
    const msg = `The operation is interrupted. \`nxc resume --thread ${id}\` continues it, with these words.`;
    draft.warnings.push({ code: "operation_interrupted", msg });
  }
  return message;
}

function checkUnderWay({ id, state, escalated, border, parent }: Thread, root: string): void {
  if (border?.side === "out") {
    const msg = `Thread ${id} is served in ${border.workspace}, so nothing was sent. Steer it from there.`;
    throw new TroupeError("refused", "served_elsewhere", msg);
  }
  if (state === "open") return;
  const cause =
    state !== "answered" ? `is ${state}` : escalated ? "waits for an answer" : "has been answered";
  const remedy =
    parent !== null
      ? `To reach whoever works now, steer ${root}.`
      : state === "answered"
        ? `Give it the same words with \`nxc reply --thread ${id}\`.`
        : "Start anew with `nxc send`.";
  const msg = `Thread ${id} ${cause}, so nobody works in it and nothing was sent. ${remedy}`;
  throw new TroupeError("conflict", "thread_ended", msg);
}

/** Gives a member that joins or rejoins a round the steering messages that its session has not had yet. */
export function passSteeringOn(draft: Draft, id: string): void {
  const thread = threadOf(draft.state, id);
  const { session } = thread;
  if (session === null) return;
  const said = withRoundsAbove(draft.state, thread).flatMap(({ steering = [] }) => steering);
  for (const message of new Set(said)) {
    if (!sessionOf(draft.state, session).steering?.includes(message))
      draft.record({ type: "session-steered", session, message });
  }
}
