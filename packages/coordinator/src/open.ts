import type { Draft } from "./draft.js";
import type { Party, Seat, Thread } from "./state.js";

interface Opening {
  /** Without one, the thread is the root of a new operation. */
  parent: Thread | undefined;
  opener: Party;
  to: string;
  subject: string;
  refs: Record<string, string>;
  seat?: Seat;
  /** A session that goes on in this thread, in place of a fresh one. */
  session?: string | undefined;
}

/** Opens a thread to a persona or channel of the catalogue, and gives its id. */
export function openThread(draft: Draft, opening: Opening): string {
  const { parent, opener, to, subject, refs, seat = null } = opening;
  const { ids, catalogue } = draft.context;
  const persona = catalogue.persona(to);
  const id = ids("thread");
  const session = persona ? (opening.session ?? ids("session")) : null;

  if (!parent) draft.record({ type: "operation-opened", id, catalogue: catalogue.hash });
  const place = { parent: parent?.id ?? null, depth: parent ? parent.depth + 1 : 0, seat };
  const target = persona ? "persona" : "channel";
  draft.record({
    type: "thread-opened",
    thread: { id, ...place, opener, to, target, session, subject, refs },
  });
  if (!persona || session === null) return id;
  if (opening.session) draft.record({ type: "session-assigned", session, thread: id });
  else {
    draft.record({
      type: "session-opened",
      session,
      persona: to,
      thread: id,
      declaration: persona.declaration.hash,
      exclusive: persona.workingTree === "exclusive",
    });
  }
  return id;
}
