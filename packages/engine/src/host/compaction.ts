import { afterCompaction, standingTerms } from "@troupe/composer";
import {
  bindingsOf,
  findPersona,
  outstandingOf,
  sessionOf,
  termsOf,
  threadOf,
} from "@troupe/coordinator";
import { menuOf } from "../team/menu.js";
import { catalogueOfState } from "../workspace/dispatch.js";
import type { Store } from "../workspace/site.js";

/** What a compacted session is told. All but the summary comes from the operation's own record. */
export function restate(store: Store, operation: string, id: string, summary: string): string {
  const state = store.operations.load(operation);
  const catalogue = catalogueOfState(store, state);
  const session = sessionOf(state, id);
  const thread = threadOf(state, session.thread);
  const undelivered = new Set(
    session.inbox.flatMap((held) => ("message" in held ? [held.message] : [])),
  );
  return afterCompaction({
    summary,
    requests: store.messages
      .inThread(thread.id)
      .filter((message) => message.kind === "request" && !undelivered.has(message.id)),
    outstanding: outstandingOf(state, session).map(({ id, to, subject }) => ({
      thread: id,
      to,
      subject,
    })),
    terms: standingTerms(findPersona(catalogue, session.persona), thread.id, {
      ...termsOf(state, catalogue, thread),
      menu: menuOf(catalogue, bindingsOf(state, catalogue, session)),
    }),
    hadReadRules: session.readings.length > 0,
  });
}
