import type { Author, Instance, Task } from "@troupe/workflows";
import { findThread } from "../chat/find.js";
import { send } from "../chat/write.js";
import type { Call } from "../workspace/call.js";
import { type Caller, sessionCaller } from "../workspace/caller.js";
import type { Site } from "../workspace/site.js";

/**
 * Opens the thread, by an ordinary send, in the name of the session that started the instance or else
 * of whoever set it moving. Who happens to be reading the instance plays no part.
 */
export async function commission(
  call: Call,
  { startedBy }: Instance,
  mover: Author,
  { to, message }: Extract<Task, { kind: "persona" }>,
): Promise<string> {
  const sender = startedBy.kind === "session" ? startedBy : mover;
  const caller: Caller =
    sender.kind === "session"
      ? sessionCaller(call.site, sender.session)
      : { kind: "person", name: sender.name, chosen: false };
  const receipt = await send({ ...call, caller }, { to, body: message });
  return receipt.thread_id;
}

type Answer = { output: { answer: string; thread: string } } | { problem: string };

/** How the thread has ended, if it has. An escalation is not an answer. */
export function answerIn(site: Site, id: string): Answer | undefined {
  const { to, state, answer, escalated, rejection } = findThread(site, id).thread;
  if (rejection) return { problem: `${to} refused thread ${id}: ${rejection.msg}` };
  if (answer === null) {
    return state === "open" ? undefined : { problem: `Thread ${id} is ${state}, with no answer.` };
  }
  const { body } = site.store.messages.get(answer);
  if (escalated) return { problem: `${to} escalated in thread ${id}: ${body}` };
  return { output: { answer: body, thread: id } };
}
