import { type Graph, ID_PREFIX, ITEMS_REF, type Item, itemsReferredTo } from "@troupe/board";
import { TroupeError } from "@troupe/core";
import type { Storage, Store } from "@troupe/workspace";

const SHORTEST_ID = 4;

/** The item whose id is what was typed, or has that as a unique prefix. The `i_` may be left off. */
export function findItem({ board }: Store, typed: string): Item {
  const text = String(typed).trim().toLowerCase();
  const digits = text.startsWith(ID_PREFIX) ? text.slice(ID_PREFIX.length) : text;
  const found = digits.length < SHORTEST_ID ? [] : board.startingWith(ID_PREFIX + digits, 2);
  const [item, other] = found;
  if (!item) {
    const message = `There is no item "${typed}". \`nxf list\` shows the board.`;
    throw new TroupeError("not_found", "no_such_item", message);
  }
  if (other) {
    const message = `"${typed}" fits both ${item.id} and ${other.id}. Type more of the id.`;
    throw new TroupeError("validation", "ambiguous_item", message);
  }
  return item;
}

/** Reads each item at most once. It is good for one transaction. */
export function graphOn({ board, sync }: Store, known: readonly Item[] = []): Graph {
  const seen = new Map<string, Item | undefined>(known.map((item) => [item.id, item]));
  return {
    find(id) {
      if (!seen.has(id)) seen.set(id, board.get(id));
      return seen.get(id);
    },
    // An edit that would close a cycle is refused, so only another machine's can bring one in.
    acyclic: sync.binding.get() === undefined,
  };
}

/** The refs to store with a thread. Item ids are expanded from their prefixes, and an unknown id is refused. */
export function checkRefs(storage: Storage, refs: Record<string, string>): Record<string, string> {
  if (refs[ITEMS_REF] === undefined) return refs;
  const typed = itemsReferredTo(refs);
  if (typed.length === 0) {
    const message = `${ITEMS_REF} names no item. Give ids with commas between them, or leave it out.`;
    throw new TroupeError("validation", "invalid_ref", message);
  }
  const ids = new Set(typed.map((id) => findItem(storage.store, id).id));
  return { ...refs, [ITEMS_REF]: [...ids].join(",") };
}
