import { onceEach } from "@troupe/core";
import type { Catalogue } from "../catalogue/catalogue.js";
import { stepsAround } from "../catalogue/terms.js";
import type { CheckTime } from "../decision/commands.js";
import type { Draft } from "../decision/draft.js";
import { owesAnswer, sessionOf, threadOf } from "../state/queries.js";
import type { Session, State, Thread } from "../state/state.js";
import { close } from "../threads/close.js";

const hasTimeouts = onceEach(({ channels }: Catalogue) => channels.some(({ timeout }) => timeout));

/** The shortest silence that ends a member's time under these declarations. Zero if none does. */
export const shortestSilence = onceEach(({ channels }: Catalogue): number => {
  const all = channels.flatMap(({ timeout }) => (timeout?.kind === "silence" ? timeout.ms : []));
  return all.length > 0 ? Math.min(...all) : 0;
});

/** When a member's thread goes stale if nothing more is heard. Undefined while no clock runs for it. */
export function dueOf(state: State, catalogue: Catalogue, thread: Thread): number | undefined {
  if (thread.member === null || thread.state !== "open") return undefined;
  if (!hasTimeouts(catalogue)) return undefined;
  const timeouts = stepsAround(state, catalogue, thread).map(({ channel }) => channel.timeout);
  // A deadline closes the member's whole tree. Silence is measured per session, so nested channels inherit it.
  const [own] = timeouts;
  const silence = timeouts.find((timeout) => timeout?.kind === "silence");
  const session = silence && working(state, thread);
  const dues = [
    ...(own?.kind === "instant" ? [own.at] : []),
    ...(session ? [Math.max(session.since, session.lastSign) + silence.ms] : []),
  ];
  return dues.length > 0 ? Math.min(...dues) : undefined;
}

/** A session that is queued, interrupted or waiting for its own commissions is not silent. */
function working(state: State, thread: Thread): Session | undefined {
  const session = thread.session === null ? undefined : sessionOf(state, thread.session);
  return session?.phase === "running" && owesAnswer(state, session) ? session : undefined;
}

export function checkTime(draft: Draft, { thread: id, lastSign }: CheckTime): void {
  const { now, catalogue } = draft.context;
  const thread = threadOf(draft.state, id);
  const isDue = () => now >= (dueOf(draft.state, catalogue, thread) ?? Number.POSITIVE_INFINITY);
  if (!isDue()) return;
  const session = working(draft.state, thread);
  if (session && lastSign > session.lastSign) {
    draft.record({ type: "life-seen", session: session.id, at: lastSign });
  }
  if (isDue()) close(draft, thread, "stale");
}
