import type { Catalogue } from "./draft.js";
import { lineOf, sessionOf, threadOf } from "./queries.js";
import { hasMember } from "./rounds/plan.js";
import type { Session, State, Thread } from "./state.js";

/** A session, perhaps of another operation. A person is no reader in this sense: people read everything. */
export interface Reader {
  session: string;
  name: string;
}

export type Sight = "all" | "requests" | "nothing";

/** How much of a thread a session may read. Every channel that the thread lies in has a say. */
export function sightOf(state: State, catalogue: Catalogue, thread: Thread, reader: Reader): Sight {
  const line = lineOf(state, thread);
  const own = state.sessions.get(reader.session);
  const readersLine = own ? lineOf(state, threadOf(state, own.thread)) : [];

  let sight: Sight = "all";
  for (const [index, link] of line.entries()) {
    if (link.target !== "channel") continue;
    const seat = line[index - 1];
    const asked = line.slice(index).some((above) => openedBy(above, reader));
    if (asked || seat?.to === reader.name) break;
    if (seat && readersLine.includes(seat)) continue;
    const allowed = sightInChannel(catalogue, link, reader);
    // To an outsider, a nested channel's own thread is one member's thread of the round above.
    if (allowed === "nothing" && !seat && link.seat && !readersLine.includes(link)) continue;
    if (allowed === "nothing" || (allowed === "requests" && seat)) return "nothing";
    if (allowed === "requests") sight = "requests";
  }
  return sight;
}

/** A public channel treats everybody as a member. */
function sightInChannel(catalogue: Catalogue, thread: Thread, reader: Reader): Sight {
  const channel = catalogue.channel(thread.to);
  // It ran on another machine's declarations, so its terms are not known here.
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
  const line = lineOf(state, threadOf(state, session.thread));
  return id === reader.session || line.some((thread) => openedBy(thread, reader));
}
