import {
  blockersOf,
  boardSection,
  byUrgency,
  checkedFields,
  type Graph,
  groupItems,
  type Item,
  type ItemGroups,
} from "@troupe/board";
import { timeText } from "@troupe/core";
import type { Storage, Store } from "@troupe/workspace";
import { commandsOf, isInScope, type TeamCaller } from "../calls/callers.js";
import { checkLimit } from "../calls/inputs.js";
import type { ItemDetail, ItemList, ItemStatus, ItemView } from "./api.js";
import { findItem, graphOn } from "./find.js";

/** Closed items only pile up, so a list that includes them has this limit by default. */
const HISTORY_LIMIT = 100;
const NO_LIMIT = 2 ** 31;

function unfinished({ board }: Store): Item[] {
  return [...board.withStatus("in_progress"), ...board.withStatus("open")].sort(byUrgency);
}

export function readItemGroups({ store }: Storage): ItemGroups {
  return store.read(() => {
    const items = unfinished(store);
    return groupItems(items, graphOn(store, items));
  });
}

/** `select` is asked for one item past the limit, which tells whether there are more. */
function listOf({ store }: Storage, limit: number, select: (most: number) => Item[]): ItemList {
  checkLimit(limit);
  return store.read(() => {
    const items = select(limit + 1);
    return { items: itemViews(store, items.slice(0, limit)), more: items.length > limit };
  });
}

export function list(
  { storage }: TeamCaller,
  { status, limit }: { status?: ItemStatus | "all"; limit?: number } = {},
): ItemList {
  const { store } = storage;
  if (status === "all" || status === "closed") {
    const first = status === "all" ? unfinished(store) : [];
    return listOf(storage, limit ?? first.length + HISTORY_LIMIT, (most) => [
      ...first,
      ...store.board.withStatus("closed", most),
    ]);
  }
  checkedFields({ status });
  return listOf(storage, limit ?? NO_LIMIT, () =>
    unfinished(store).filter((item) => !status || item.status === status),
  );
}

export function next(
  { storage }: TeamCaller,
  { limit = NO_LIMIT }: { limit?: number } = {},
): ItemList {
  return listOf(storage, limit, () => readItemGroups(storage).ready);
}

export function blocked({ storage }: TeamCaller): ItemList {
  const { items } = listOf(storage, NO_LIMIT, () => unfinished(storage.store));
  return { items: items.filter((item) => item.blocked_by.length > 0), more: false };
}

export function search(
  { storage }: TeamCaller,
  text: string,
  options: { limit?: number } = {},
): ItemList {
  const { limit = HISTORY_LIMIT } = options;
  return listOf(storage, limit, (most) => storage.store.board.search(text, most));
}

export function show(who: TeamCaller, id: string): ItemDetail {
  const { store } = who.storage;
  return store.read(() => {
    const item = findItem(store, id);
    const children = store.board.childrenOf(item.id).sort(byUrgency);
    return {
      ...itemView(store, item),
      notes: item.notes.map(({ author, text, at }) => ({ author, text, created_at: timeText(at) })),
      children: children.map((child) => child.id),
      threads: store.board
        .threadsOf(item.id)
        .filter((thread) => isInScope(who, store.operations.ofThread(thread))),
    };
  });
}

export async function boardPrime(who: TeamCaller): Promise<{ text: string }> {
  return { text: boardSection(readItemGroups(who.storage), await commandsOf(who)) };
}

export function itemViews(
  store: Store,
  items: readonly Item[],
  graph = graphOn(store, items),
): ItemView[] {
  const blockers = blockersOf(items, graph);
  return items.map((item) => ({
    id: item.id,
    type: item.type,
    title: item.title,
    description: item.description,
    dod: item.dod,
    design: item.design,
    priority: item.priority,
    status: item.status,
    assignee: item.assignee,
    parent: item.parent,
    depends_on: item.dependsOn,
    blocked_by: blockers(item),
    mentions: item.mentions,
    close_reason: item.closeReason,
    created_by: item.createdBy,
    created_at: timeText(item.createdAt),
    updated_at: timeText(item.updatedAt),
  }));
}

export function itemView(store: Store, item: Item, graph?: Graph): ItemView {
  return itemViews(store, [item], graph)[0] as ItemView;
}
