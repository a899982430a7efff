import { errorMessage, TroupeError } from "@troupe/core";
import { FORMAT, type Parked, type StoredFrame } from "@troupe/store";
import type { Storage, Store } from "@troupe/workspace";
import { join } from "../wire/frame.js";
import { type Parcel, unpackParcel } from "../wire/parcel.js";
import { awaitingTrust, isTrusted, machineRef, refusedFrom } from "./binding.js";
import { type EditParcel, storeEdit } from "./held.js";
import { isStorageFailure } from "./orders.js";
import { receiveCommit } from "./replica.js";

type Sender = Pick<Parked, "machine" | "untrusted">;

/** How many parcels make a transaction, so that a long history keeps no other writer waiting. */
export const SLICE = 200;

/**
 * Applies each copy's frames in order, and returns whether it finished or paused after a slice. It never
 * pauses while a chat waits to be adopted here, since a later frame may move that chat away. Call it inside
 * `write`.
 */
export function takeIn(storage: Storage): "done" | "paused" {
  const { store } = storage;
  const { frames, problems } = store.sync;
  const isAdopting = () => store.outbox.pending().some(({ effect }) => effect.kind === "adopt");
  let count = 0;
  for (const { source, machine } of frames.sources()) {
    problems.clear(source);
    let taken = frames.taken(source);
    let pauses = false;
    while (!pauses) {
      const pieces = parcelAfter(store, source, taken);
      const parcel = pieces && readParcel(store, source, machine, pieces);
      if (!parcel) break;
      accept(storage, parcel, { machine, untrusted: pieces.some(({ untrusted }) => untrusted) });
      taken += pieces.length;
      pauses = ++count % SLICE === 0 && !isAdopting();
    }
    frames.takeUpTo(source, taken);
    if (pauses) return "paused";
    reportGap(store, source, machine);
  }
  return "done";
}

function parcelAfter({ sync: { frames } }: Store, source: string, taken: number) {
  const pieces: StoredFrame[] = [];
  for (let number = taken + 1; !pieces.at(-1)?.last; number++) {
    const piece = frames.get(source, number);
    if (!piece) return undefined;
    pieces.push(piece);
  }
  return pieces;
}

/** An unreadable parcel stays queued, and blocks the parcels after it, until a newer release can read it. */
function readParcel(store: Store, source: string, machine: string, pieces: StoredFrame[]) {
  try {
    return unpackParcel(join(pieces), FORMAT);
  } catch (error) {
    if (!(error instanceof TroupeError)) throw error;
    const { name } = machineRef(store, machine);
    const msg = `What ${name} sent waits from message ${pieces[0]?.number} on: ${error.message}. Upgrade Troupe here.`;
    store.sync.problems.set(source, { code: error.code, msg });
    return undefined;
  }
}

function reportGap(store: Store, source: string, machine: string): void {
  const { frames, problems } = store.sync;
  if (problems.has(source)) return;
  const first = frames.taken(source) + 1;
  const missing = frames.waiting(source).findIndex((number, index) => number !== first + index);
  if (missing === -1) return;
  const { name } = machineRef(store, machine);
  const msg = `Message ${first + missing} of ${name} is missing from the stream, and all that follows it waits. Run \`nxs sync now --resend\` on ${name}.`;
  problems.set(source, { code: "sync_gap", msg });
}

function accept(storage: Storage, parcel: Parcel, sender: Sender): void {
  if (parcel.kind === "commit") acceptCommit(storage, parcel, sender);
  else if (parcel.kind === "edit") acceptEdit(storage.store, parcel, sender);
  else acceptNotice(storage.store, parcel, sender);
}

type CommitParcel = Extract<Parcel, { kind: "commit" }>;

/** A commit may arrive before its predecessor from another machine. It is then parked until that one arrives. */
function acceptCommit(storage: Storage, first: CommitParcel, sender: Sender): void {
  const { store } = storage;
  const queue = [{ ...first, ...sender }];
  for (const commit of queue) {
    const { operation, previous, events, machine, untrusted } = commit;
    const id = events.at(-1)?.id ?? "";
    if (store.log.has(id)) continue;
    if (previous !== null && !store.log.has(previous)) {
      store.sync.parked.add({ id, awaits: previous, machine, untrusted, commit });
      continue;
    }
    try {
      store.write(() => {
        receiveCommit(storage, operation, commit);
        // Flush now, so that a row that does not fit fails only this commit, and not the whole transaction.
        store.flush();
      });
    } catch (error) {
      if (isStorageFailure(error)) throw error;
      const { name } = machineRef(store, machine);
      const msg = `A change by ${name} to chat ${operation} was refused: ${errorMessage(error)}.`;
      store.sync.problems.set(refusedFrom(machine), { code: "invalid_event", msg });
      continue;
    }
    for (const next of store.sync.parked.release(id)) queue.push(next.commit as typeof commit);
  }
}

function acceptEdit(store: Store, parcel: EditParcel, { machine }: Sender): void {
  if (isTrusted(store, machine)) storeEdit(store, parcel, machine);
  else {
    const awaits = awaitingTrust(machine);
    store.sync.parked.add({
      id: parcel.event.id,
      awaits,
      machine,
      untrusted: true,
      commit: parcel,
    });
  }
}

function acceptNotice(
  store: Store,
  { event }: Extract<Parcel, { kind: "notice" }>,
  sender: Sender,
) {
  const { fact, at } = event;
  if (store.log.has(event.id)) return;
  store.log.append([{ ...event, stream: "machines" }], sender);
  if (fact.type === "machine-named") store.sync.machines.put(sender.machine, { name: fact.name });
  else store.sync.orders.give(fact.order, fact.operation, { command: fact.command, at, ...sender });
}
