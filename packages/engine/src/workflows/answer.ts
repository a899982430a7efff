import { findThread } from "../chat/find.js";
import type { Site } from "../workspace/site.js";

type Answer = { output: { answer: string; thread: string } } | { problem: string };

/** How the thread has ended, if it has. An escalation is not an answer. */
export function answerIn(site: Site, id: string): Answer | undefined {
  const { operations, sync } = site.store;
  const operation = operations.ofThread(id);
  if (!operation) return { problem: `Thread ${id} was overruled by another machine's take-over.` };
  if (sync.placements.of(operation).untrusted) {
    return { problem: `A machine that is not trusted wrote in thread ${id}.` };
  }
  const { to, state, answer, escalated, rejection } = findThread(site, id).thread;
  if (rejection) return { problem: `${to} refused thread ${id}: ${rejection.msg}` };
  if (answer === null) {
    return state === "open" ? undefined : { problem: `Thread ${id} is ${state}, with no answer.` };
  }
  const { body } = site.store.messages.get(answer);
  if (escalated) return { problem: `${to} escalated in thread ${id}: ${body}` };
  return { output: { answer: body, thread: id } };
}
