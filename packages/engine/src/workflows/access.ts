import { TroupeError } from "@troupe/core";
import type { Instance } from "@troupe/workflows";
import { findThread } from "../chat/find.js";
import { notVisible, sightFor } from "../chat/sight.js";
import type { Call } from "../workspace/call.js";
import { findInstance } from "./instances.js";

/** An instance holds the answers that it asked for, so it is no more open than their threads are. */
export function maySee(call: Call, { threads }: Instance): boolean {
  if (call.caller.kind === "person") return true;
  return threads.every((id) => {
    const { state, thread } = findThread(call.site, id);
    return sightFor(call, state, thread) === "all";
  });
}

export function visible(call: Call, instance: Instance): Instance {
  if (maySee(call, instance)) return instance;
  throw notVisible(`Instance ${instance.id}`);
}

export function findVisible(call: Call, id: string): Instance {
  return visible(call, findInstance(call.site, id));
}

/** A session's instance sends with that session's rights, which no other operation may borrow. */
export function findMovable(call: Call, id: string): Instance {
  const { site, caller } = call;
  const instance = findVisible(call, id);
  const { startedBy } = instance;
  if (caller.kind === "person" || startedBy.kind !== "session") return instance;
  if (site.store.operations.ofSession(startedBy.session) === caller.operation) return instance;
  const msg = `Instance ${id} belongs to another operation than yours. Start one of your own.`;
  throw new TroupeError("refused", "not_your_instance", msg);
}
