import type { Visibility } from "@troupe/coordinator";
import { timeText } from "@troupe/core";
import { findThread } from "@troupe/workspace";
import { checkLimit } from "../calls/inputs.js";
import type { SearchHit, SearchRequest, SearchResult } from "./api.js";
import type { Viewer } from "./context.js";
import { isVisible, visibilityFor } from "./visibility.js";

const HITS_SHOWN = 20;

export function search(viewer: Viewer, { text, limit = HITS_SHOWN }: SearchRequest): SearchResult {
  checkLimit(limit);
  const { storage, caller } = viewer;
  const { messages } = storage.store;
  const found = messages.search(text);

  const visibilities = new Map<string, Visibility>();
  function visibilityOf(id: string): Visibility {
    const known = visibilities.get(id);
    if (known) return known;
    const { state, thread } = findThread(storage, id);
    const visibility = visibilityFor(viewer, state, thread);
    visibilities.set(id, visibility);
    return visibility;
  }

  function hitOf({ id }: { id: string }): SearchHit {
    const { from, kind, at, body, thread: thread_id } = messages.get(id);
    const { state, thread } = findThread(storage, thread_id);
    return {
      message_id: id,
      thread_id,
      root: state.operation.id,
      to: thread.to,
      target: thread.target,
      ...viewer.origins.whereabouts(state),
      from: from.name,
      kind,
      at: timeText(at),
      excerpt: found.excerptOf(body),
    };
  }

  return storage.store.read(() => {
    // A person reads everything, so no operation has to be loaded for the count.
    if (caller.kind === "person" && caller.inStep === undefined)
      return { hits: found.best(limit).map(hitOf), total: found.count() };
    const visible = found.best().filter((match) => isVisible(visibilityOf(match.thread), match));
    return { hits: visible.slice(0, limit).map(hitOf), total: visible.length };
  });
}
