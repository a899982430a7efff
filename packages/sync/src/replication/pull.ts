import { setTimeout as sleep } from "node:timers/promises";
import { TroupeError } from "@troupe/core";
import { FORMAT } from "@troupe/store";
import type { Storage, Store } from "@troupe/workspace";
import { join, openFrame } from "../wire/frame.js";
import { unpackParcel } from "../wire/parcel.js";
import type { Relay } from "../wire/relay.js";
import { FORGED, isTrusted, type LiveBinding, REWOUND, requireBinding } from "./binding.js";
import { obeyOrders } from "./orders.js";
import { stoppingLostWork } from "./replica.js";
import { takeIn } from "./take-in.js";

/** How many messages are asked for at once. */
const WINDOW = 32;
/** A pause between transactions, so that another process, which only polls for the database's lock, can get it. */
const BREATH_MS = 25;

/** The counters of a binding that is to read and publish everything again. */
export const START_OVER = { read: 0, published: 0, frames: 0 };

type Frame = NonNullable<ReturnType<typeof openFrame>>;

/**
 * Reads the stream to its end, and returns the number of frames from others. Frames are applied only after
 * all are read, so that a chat which was handed to this machine and has since left again does not start here.
 */
export async function pull(storage: Storage, relay: Relay): Promise<number> {
  const { sync } = storage.store;
  const unheard = sync.machines.all().filter((machine) => machine.unheard);
  const binding = requireBinding(storage);
  const { stream, first, end } = await relay.look();
  // If the stream is new or was truncated, everything is published and read again.
  const isNew = stream !== binding.stream || end < binding.read;
  if (isNew) storage.write(() => sync.binding.update({ stream, ...START_OVER }));

  let received = 0;
  for (let from = Math.max(first, isNew ? 1 : binding.read + 1); from <= end; from += WINDOW) {
    const positions = Array.from({ length: Math.min(WINDOW, end - from + 1) }, (_, n) => from + n);
    const texts = await Promise.all(positions.map((position) => readSurely(relay, position)));
    storage.write((store) => {
      for (const [index, text] of texts.entries()) {
        if (text !== undefined && keep(store, binding, text, from + index)) received++;
      }
      const read = from + texts.length - 1;
      // Another process may have begun on a new stream, in which these positions mean nothing.
      const now = requireBinding(storage);
      if (now.stream === stream && read > now.read) sync.binding.update({ read });
    });
  }
  if (unheard.length > 0 || sync.frames.sources().length > 0 || sync.orders.pending().length > 0) {
    const takeSlice = () => {
      for (const { id } of unheard.splice(0)) sync.machines.put(id, { unheard: false });
      const progress = takeIn(storage);
      if (progress === "done") obeyOrders(storage);
      return progress;
    };
    await stoppingLostWork(storage, async () => {
      while (storage.write(takeSlice) === "paused") await sleep(BREATH_MS);
    });
  }
  return received;
}

/** Retries a missing message, since it may not be deleted: a newly elected leader may not have caught up yet. */
async function readSurely(relay: Relay, position: number): Promise<string | undefined> {
  const text = await relay.read(position);
  if (text !== undefined) return text;
  if ((await relay.look()).end < position) {
    const msg = "The server's stream lost its end while it was being read. Try again.";
    throw new TroupeError("conflict", "server_unreachable", msg);
  }
  return relay.read(position);
}

/** Stores a frame from another copy. Whether it is trusted is decided here, on arrival, and never changes. */
function keep(store: Store, binding: LiveBinding, text: string, position: number): boolean {
  const frame = openFrame(text, binding.workspace);
  if (!frame) {
    const msg = `Message ${position} of the stream has no valid signature, and was not taken in. Check who may publish on the server.`;
    store.sync.problems.set(FORGED, { code: "bad_signature", msg });
    return false;
  }
  const { machine, copy, number, last, data } = frame;
  if (machine === binding.machine && copy === binding.copy) {
    if (number > binding.frames) checkIsOurs(store, frame);
    return false;
  }
  const known = store.sync.machines.get(machine);
  if (!known) store.sync.machines.put(machine, {});
  const untrusted = !isTrusted(store, machine) || (known?.unheard ?? false);
  store.sync.frames.add({ source: `${machine}/${copy}`, machine, number, last, data, untrusted });
  return true;
}

/** Detects a database restored from a backup, which would publish new events under frame numbers already used. */
function checkIsOurs(store: Store, frame: Frame): void {
  const id = firstEventIn(frame);
  if (id === undefined || store.log.has(id)) return;
  const msg =
    "This database is older than what it has published, as after a restore, so it publishes nothing more. Start afresh, as `nxc guide settings` says, and bind again: the stream brings everything back.";
  store.sync.problems.set(REWOUND, { code: "database_rewound", msg });
}

/** Undefined for a frame that is only a piece of its parcel. */
function firstEventIn(frame: Frame): string | undefined {
  try {
    const parcel = unpackParcel(join([frame]), FORMAT);
    return parcel.kind === "commit" ? parcel.events[0]?.id : parcel.event.id;
  } catch {
    return undefined;
  }
}
