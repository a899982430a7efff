import { setImmediate as nextTurn } from "node:timers/promises";
import { TroupeError } from "@troupe/core";
import { checkPerson } from "@troupe/workspace";
import type { Viewer } from "../chat/context.js";
import { watch } from "../chat/watch.js";
import type { NotifyEvent, NotifyEventOptions } from "../notify/api.js";
import { EventReader } from "../notify/event-reader.js";

export async function* notifications(
  viewer: Viewer,
  { after, follow, signal }: NotifyEventOptions,
  closed: AbortSignal,
): AsyncGenerator<NotifyEvent> {
  checkPerson(viewer.caller, "read the events, since they tell of every thread");
  const { storage } = viewer;
  let position = after === undefined ? 0 : storage.store.log.positionOf(String(after));
  if (position === undefined) {
    const msg = `This workspace has no event ${JSON.stringify(after)}. Give the "id" of one that \`nxc events\` has printed.`;
    throw new TroupeError("not_found", "no_such_event", msg);
  }
  const stop = signal ? AbortSignal.any([signal, closed]) : closed;
  const reader = new EventReader(storage);
  try {
    for await (const _ of watch(viewer, stop)) {
      while (!stop.aborted && position < storage.store.log.end()) {
        const { found, upTo } = storage.store.log.milestones(position);
        for (const milestone of found) {
          const event = !stop.aborted && reader.eventOf(milestone);
          if (event) yield event;
        }
        position = upTo;
        // Yields to the event loop, or a long history would keep a signal from being handled.
        await nextTurn();
      }
      if (!follow) return;
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  }
}
