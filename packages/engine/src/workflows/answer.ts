import { findThread } from "../chat/find.js";
import type { Site } from "../workspace/site.js";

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
