import {
  boardSection,
  byUrgency,
  checkedFields,
  type Item,
  type Standing,
  standingOf,
} from "@troupe/board";
import type { ItemDetail, ItemList, ItemStatus } from "../api/board.js";
import { commandsOf } from "../edits/reader.js";
import { checkLimit } from "../inputs.js";
import type { Call } from "../workspace/call.js";
import type { Site, Store } from "../workspace/site.js";
import { findItem, graphOn } from "./find.js";
import { itemView, itemViews } from "./views.js";

/** Closed items only pile up, so a list that reaches them has a limit unless it is given one. */
const HISTORY_LIMIT = 100;
const NO_LIMIT = 2 ** 31;

function unfinished({ board }: Store): Item[] {
  return [...board.withStatus("in_progress"), ...board.withStatus("open")].sort(byUrgency);
}

export function readStanding({ store }: Site): Standing {
  return store.read(() => {
    const items = unfinished(store);
    return standingOf(items, graphOn(store, items));
  });
}

/** `select` is asked for one item past the limit, which tells whether there are more. */
function listOf({ store }: Site, limit: number, select: (most: number) => Item[]): ItemList {
  checkLimit(limit);
  return store.read(() => {
    const items = select(limit + 1);
    return { items: itemViews(store, items.slice(0, limit)), more: items.length > limit };
  });
}

export function list(
  { site }: Call,
  { status, limit }: { status?: ItemStatus | "all"; limit?: number } = {},
): ItemList {
  const { store } = site;
  if (status === "all" || status === "closed") {
    const first = status === "all" ? unfinished(store) : [];
    return listOf(site, limit ?? first.length + HISTORY_LIMIT, (most) => [
      ...first,
      ...store.board.withStatus("closed", most),
    ]);
  }
  checkedFields({ status });
  return listOf(site, limit ?? NO_LIMIT, () =>
    unfinished(store).filter((item) => !status || item.status === status),
  );
}

export function next({ site }: Call, { limit = NO_LIMIT }: { limit?: number } = {}): ItemList {
  return listOf(site, limit, () => readStanding(site).ready);
}

export function blocked({ site }: Call): ItemList {
  const { items } = listOf(site, NO_LIMIT, () => unfinished(site.store));
  return { items: items.filter((item) => item.blocked_by.length > 0), more: false };
}

export function search({ site }: Call, text: string, options: { limit?: number } = {}): ItemList {
  const { limit = HISTORY_LIMIT } = options;
  return listOf(site, limit, (most) => site.store.board.search(text, most));
}

export function show({ site: { store } }: Call, id: string): ItemDetail {
  return store.read(() => {
    const item = findItem(store, id);
    const children = store.board.childrenOf(item.id).sort(byUrgency);
    return {
      ...itemView(store, item),
      children: children.map((child) => child.id),
      threads: store.board.threadsOf(item.id),
    };
  });
}

export async function boardPrime(call: Call): Promise<{ text: string }> {
  return { text: boardSection(readStanding(call.site), await commandsOf(call)) };
}
