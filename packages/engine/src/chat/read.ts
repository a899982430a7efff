import { threadOf } from "@troupe/coordinator";
import type { Status, ThreadSummary, ThreadView } from "../api/chat.js";
import { type Call, timeText } from "../workspace/call.js";
import { findThread } from "./find.js";
import { operationView, threadSummary } from "./views.js";

export async function status(
  { site, host }: Call,
  options: { all?: boolean; thread?: string } = {},
): Promise<Status> {
  const { pid, obstacle } = await host.attend();
  const { store } = site;
  const operations = store.read(() => {
    const ids =
      options.thread === undefined
        ? store.operations.ids(options.all ? "all" : "open")
        : [findThread(site, options.thread).state.operation.id];
    return ids.map((id) => operationView(store, store.operations.load(id), obstacle));
  });
  return { host: pid === undefined ? null : { pid }, operations };
}

const THREADS_SHOWN = 50;

export function threads({ site: { store } }: Call, options: { limit?: number } = {}) {
  const found: ThreadSummary[] = [];
  for (const { id, operation } of store.operations.newestThreads()) {
    if (found.length >= (options.limit ?? THREADS_SHOWN)) break;
    const state = store.operations.load(operation);
    found.push(threadSummary(state, threadOf(state, id)));
  }
  return { threads: found };
}

export function thread({ site }: Call, id: string): ThreadView {
  return site.store.read(() => {
    const { state, thread } = findThread(site, id);
    const messages = site.store.messages
      .inThread(id)
      .map(({ id, from, kind, body, at, substituted }) => {
        return { id, from: from.name, kind, body, at: timeText(at), substituted };
      });
    return { ...threadSummary(state, thread), messages };
  });
}
