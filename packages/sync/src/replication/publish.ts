import { FORMAT, type LoggedEvent } from "@troupe/store";
import type { Storage, Store } from "@troupe/workspace";
import { sealFrame, split } from "../wire/frame.js";
import type { Signer } from "../wire/keys.js";
import { type Parcel, packParcel } from "../wire/parcel.js";
import type { Relay } from "../wire/relay.js";
import { REWOUND, requireBinding } from "./binding.js";

/** How many events are published at once. */
const WINDOW = 64;

/**
 * Publishes what was written here, and gives the number of frames. The numbers follow from the log
 * alone, so two processes that publish at once, or one that starts over, send the same frames.
 */
export async function publish(storage: Storage, relay: Relay, signer: Signer): Promise<number> {
  let sent = 0;
  while (!storage.store.sync.problems.has(REWOUND)) {
    const { workspace, copy, stream, published, frames } = requireBinding(storage);
    const commits = nextCommits(storage.store, published);
    const last = commits.at(-1)?.at(-1);
    if (!last) break;

    const pieces = commits.flatMap(piecesOf);
    const appends = pieces.map(({ id, ...piece }, index) =>
      relay.append(
        id,
        sealFrame(signer, { workspace, copy, number: frames + index + 1, ...piece }),
      ),
    );
    await Promise.all(appends);
    if (pieces.length > 0) relay.notify();
    sent += pieces.length;
    storage.write(({ sync: { binding } }) => {
      // These frames may have gone to a stream that another process has since found replaced.
      const now = binding.get();
      if (now?.published !== published || now.stream !== stream) return;
      binding.update({ published: last.seq, frames: frames + pieces.length });
    });
  }
  return sent;
}

/** The next unpublished commits, never a partial one. An event outside an operation counts as its own commit. */
function nextCommits({ log }: Store, after: number): LoggedEvent[][] {
  for (let limit = WINDOW; ; limit *= 2) {
    const events = log.writtenHere(after, limit);
    const commits = new Map<string, LoggedEvent[]>();
    for (const event of events) {
      const key = event.commit ?? event.id;
      commits.set(key, [...(commits.get(key) ?? []), event]);
    }
    if (events.length < limit) return [...commits.values()];
    if (commits.size > 1) return [...commits.values()].slice(0, -1);
  }
}

function piecesOf(commit: LoggedEvent[]) {
  const parcel = parcelOf(commit);
  if (!parcel) return [];
  const id = commit[0]?.id ?? "";
  return split(packParcel(parcel, FORMAT)).map((piece, index) => ({
    ...piece,
    id: index === 0 ? id : `${id}.${index}`,
  }));
}

/** Undefined for what stays on its machine, such as a workflow's events. */
function parcelOf(logged: LoggedEvent[]): Parcel | undefined {
  const { stream, commit, previous } = logged[0] as LoggedEvent;
  const events = logged.map(({ id, author, at, fact }) => ({ id, author, at, fact }));
  if (commit !== null) return { kind: "commit", operation: stream, previous, events } as Parcel;
  if (stream === "board" || stream === "memory")
    return { kind: "edit", event: events[0] } as Parcel;
  return stream === "machines" ? ({ kind: "notice", event: events[0] } as Parcel) : undefined;
}
