import { composeDelivery, reminder } from "@troupe/composer";
import { outstandingOf, type Session, type State, sessionOf } from "@troupe/coordinator";
import type { Store } from "../workspace/site.js";

/** What a starting turn is told, given the session before it started and the state after. */
export function inputFor(
  store: Store,
  { id, thread, inbox }: Session,
  after: State,
  first: boolean,
): string | undefined {
  const messages = inbox.flatMap((held) =>
    held.kind === "reminder" ? [] : [store.messages.get(held.message)],
  );
  if (messages.length === 0) return inbox.length > 0 ? reminder(thread) : undefined;
  const outstanding = outstandingOf(after, sessionOf(after, id)).map(({ id, to }) => {
    return { thread: id, to };
  });
  return composeDelivery({ thread, first, messages, outstanding });
}
