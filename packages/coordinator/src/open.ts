import type { Profile } from "@troupe/declarations";
import type { Border, Chain } from "./border/types.js";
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
  /** It is served in another workspace or on another machine, so no session opens here. */
  elsewhere?: boolean;
  border?: Pick<Border, "workspace" | "side"> | undefined;
  /** What a root takes over from the workspace that commissioned it. */
  inherited?: { id: string; depth: number; chain: Chain };
}

/** Opens a thread to a persona or a channel, and gives its id. */
export function openThread(draft: Draft, opening: Opening): string {
  const { parent, opener, to, subject, refs, seat = null, border, inherited } = opening;
  const { ids, catalogue } = draft.context;
  const persona = opening.elsewhere ? undefined : catalogue.persona(to);
  const id = inherited?.id ?? ids("thread");
  const session = persona ? (opening.session ?? ids("session")) : null;

  if (!parent) {
    draft.record({
      type: "operation-opened",
      id,
      catalogue: catalogue.hash,
      chain: inherited?.chain,
    });
  }
  const depth = parent ? parent.depth + 1 : (inherited?.depth ?? 0);
  const place = { parent: parent?.id ?? null, depth, seat, border };
  const target = catalogue.channel(to) ? "channel" : "persona";
  draft.record({
    type: "thread-opened",
    thread: { id, ...place, opener, to, target, session, subject, refs },
  });
  if (!persona || session === null) return id;
  if (opening.session) draft.record({ type: "session-assigned", session, thread: id });
  else openSession(draft, session, persona, id);
  return id;
}

export function openSession(draft: Draft, session: string, persona: Profile, thread: string): void {
  draft.record({
    type: "session-opened",
    session,
    persona: persona.handle,
    thread,
    declaration: persona.declaration.hash,
    exclusive: persona.workingTree === "exclusive",
  });
}
