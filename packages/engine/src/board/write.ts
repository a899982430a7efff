import { type BoardCommand, decideOnBoard, itemIdFor } from "@troupe/board";
import type { ItemChanges, ItemView, NewItem } from "../api/board.js";
import { authorOf, commitEdits } from "../edits/commit.js";
import type { Call } from "../workspace/call.js";
import type { Store } from "../workspace/site.js";
import { findItem, graphOn } from "./find.js";
import { itemView } from "./views.js";

/** The command is made under the write lock, so it is decided on the items as they are. */
async function edit(call: Call, id: string, command: (store: Store) => BoardCommand) {
  const { site } = call;
  const actor = await authorOf(call);
  const [made] = commitEdits(site, actor, (store, now) => {
    const fact = decideOnBoard(command(store), { actor, now, ...graphOn(store) });
    return fact ? [fact] : [];
  });
  const graph = graphOn(site.store);
  // Nothing depends on a new item yet, so it is in no cycle.
  if (made?.type === "item-created") graph.acyclic = true;
  return itemView(site.store, findItem(site.store, id), graph);
}

export function create(call: Call, request: NewItem): Promise<ItemView> {
  const { title, type, priority, description, parent, dependsOn = [] } = request;
  const id = itemIdFor(call.site.ids("event"));
  return edit(call, id, (store) => ({
    type: "create",
    id,
    fields: { title, type, priority, description, parent: parent && findItem(store, parent).id },
    dependsOn: dependsOn.map((other) => findItem(store, other).id),
  }));
}

export function update(call: Call, id: string, changes: ItemChanges): Promise<ItemView> {
  return edit(call, id, (store) => ({
    type: "update",
    item: findItem(store, id),
    fields: { ...changes, parent: changes.parent && findItem(store, changes.parent).id },
  }));
}

export function close(call: Call, id: string, { reason }: { reason?: string } = {}) {
  const fields = { status: "closed", closeReason: reason } as const;
  return edit(call, id, (store) => ({ type: "update", item: findItem(store, id), fields }));
}

export function claim(call: Call, id: string): Promise<ItemView> {
  return edit(call, id, (store) => ({ type: "claim", item: findItem(store, id) }));
}

export const setDependency = (present: boolean) => (call: Call, id: string, other: string) =>
  edit(call, id, (store) => {
    const item = findItem(store, id);
    // A dependency on an item that has yet to arrive from another machine can still be removed.
    const on = item.dependsOn.includes(other) ? other : findItem(store, other).id;
    return { type: "depend", item, on, present };
  });
