import type { Catalogue } from "./catalogue/catalogue.js";
import { hasMember } from "./catalogue/steps.js";
import { pathToRoot, sessionOf, threadOf } from "./state/queries.js";
import type { Session, State, Thread } from "./state/state.js";

/** A session, perhaps of another operation. People are not checked as readers, since they may read everything. */
export interface Reader {
  session: string;
  name: string;
}

export type Visibility = "all" | "requests" | "nothing";

/** How much of a thread a session may read. Each enclosing channel can restrict that. */
export function visibilityOf(
  state: State,
  catalogue: Catalogue,
  thread: Thread,
  reader: Reader,
): Visibility {
  const path = pathToRoot(state, thread);
  const own = state.sessions.get(reader.session);
  const readersPath = own ? pathToRoot(state, threadOf(state, own.thread)) : [];
  let visibility: Visibility = "all";

  for (const [index, above] of path.entries()) {
    if (above.target !== "channel") continue;
    const member = path[index - 1];
    const asked = path.slice(index).some((it) => openedBy(it, reader));
    if (asked || member?.to === reader.name) break;
    if (member && readersPath.includes(member)) continue;
    const allowed = visibilityInChannel(catalogue, above, reader);
    // To an outsider, a nested channel's own thread is one member's thread of the round above.
    if (allowed === "nothing" && !member && above.member && !readersPath.includes(above)) continue;
    if (allowed === "nothing" || (allowed === "requests" && member)) return "nothing";
    if (allowed === "requests") visibility = "requests";
  }
  return visibility;
}

/** A public channel treats everybody as a member. */
function visibilityInChannel(catalogue: Catalogue, thread: Thread, reader: Reader): Visibility {
  const channel = catalogue.channel(thread.to);
  // The round ran on another machine's declarations, so the channel's visibility is unknown here.
  if (!channel) return "nothing";
  if (channel.kind !== "public" && !hasMember(catalogue, channel, reader.name)) return "nothing";
  return channel.visibility === "all_members" ? "all" : "requests";
}

function openedBy({ opener }: Thread, reader: Reader): boolean {
  return opener.kind === "session" && opener.session === reader.session;
}

/** A transcript holds all that its session was told, so it is open to that session and those above it. */
export function mayReadTranscript(state: State, id: string, reader: Reader): boolean {
  const session: Session = sessionOf(state, id);
  const path = pathToRoot(state, threadOf(state, session.thread));
  return id === reader.session || path.some((thread) => openedBy(thread, reader));
}
