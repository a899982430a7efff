import { threadOf } from "@troupe/coordinator";
import type { Status, StatusOptions, ThreadSummary, ThreadView } from "../api/chat.js";
import { checkLimit } from "../inputs.js";
import {
  isUntrusted,
  markedMessages,
  ordersIn,
  syncWarnings,
  whereaboutsOf,
} from "../machines/views.js";
import type { Call } from "../workspace/call.js";
import { lineOf } from "../workspace/line.js";
import { findThread } from "./find.js";
import { isInSight, notVisible, sightFor } from "./sight.js";
import { messageView, operationView, threadSummary } from "./views.js";

export async function status(call: Call, options: StatusOptions = {}): Promise<Status> {
  const { site, host } = call;
  const { pid, obstacle } = await host.attend();
  const { store } = site;
  const operations = store.read(() => {
    const ids = operationsMeant(call, options).filter(
      (id) => call.caller.kind === "person" || !isUntrusted(store, id),
    );
    const line = lineOf(store);
    return ids.map((id) => operationView(call, store.operations.load(id), obstacle, line));
  });
  const isBound = call.caller.kind === "person" && store.sync.binding.get() !== undefined;
  const sync = isBound ? { warnings: syncWarnings(store) } : {};
  return { host: pid === undefined ? null : { pid }, operations, ...sync };
}

function operationsMeant({ site }: Call, options: StatusOptions): string[] {
  const { all, thread, before, limit } = options;
  if (limit !== undefined) checkLimit(limit);
  const rootOf = (id: string) => findThread(site, id).state.operation.id;
  if (thread !== undefined) return [rootOf(thread)];
  return site.store.operations.ids(all ? "all" : "open", limit, before && rootOf(before));
}

const THREADS_SHOWN = 50;

export function threads(call: Call, { limit = THREADS_SHOWN }: { limit?: number } = {}) {
  checkLimit(limit);
  const { store } = call.site;
  const found: ThreadSummary[] = [];
  for (const { id, operation } of store.operations.newestThreads()) {
    if (found.length >= limit) break;
    const state = store.operations.load(operation);
    const thread = threadOf(state, id);
    const sight = sightFor(call, state, thread);
    if (sight === "nothing") continue;
    found.push({ ...threadSummary(store, state, thread, sight), ...whereaboutsOf(call, state) });
  }
  return { threads: found };
}

export function thread(call: Call, id: string): ThreadView {
  const { site } = call;
  return site.store.read(() => {
    const { state, thread } = findThread(site, id);
    const sight = sightFor(call, state, thread);
    if (sight === "nothing") throw notVisible(`Thread ${id}`);
    const whereabouts = whereaboutsOf(call, state);
    const summary = { ...threadSummary(site.store, state, thread, sight), ...whereabouts };
    if (whereabouts.machine && call.caller.kind === "person") {
      const messages = markedMessages(site.store, state, id, messageView);
      return { ...summary, messages, orders: ordersIn(site.store, state.operation.id, id) };
    }
    const messages = site.store.messages
      .inThread(id)
      .filter((message) => isInSight(sight, message))
      .map(messageView);
    return { ...summary, messages };
  });
}
