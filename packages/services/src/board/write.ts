import { type BoardCommand, decideOnBoard, itemIdFor } from "@troupe/board";
import type { Masker } from "@troupe/core";
import type { Store } from "@troupe/workspace";
import { commitEdits, type TeamCaller } from "../calls/callers.js";
import { type Once, once } from "../calls/once.js";
import type { ItemChanges, ItemDetail, ItemView, NewItem } from "./api.js";
import { findItem, graphOn } from "./find.js";
import { itemView, show } from "./read.js";

/** The commands are made under the write lock, so they are decided on the items as they are. */
async function edit(
  who: TeamCaller,
  request: { does: string; id?: string; with?: unknown } & Once,
  commands: (store: Store, id: string) => BoardCommand | BoardCommand[],
) {
  const { storage } = who;
  const { id } = await once<{ id: string }>(who, "edit an item", request, async (keep) => {
    const id = request.id ?? itemIdFor(storage.ids("event"));
    await commitEdits(
      who,
      "board",
      (store, { author, at }, masker) => {
        const context = { actor: author, now: at, ...graphOn(store) };
        const given = [commands(store, id)].flat().map((it) => masked(it, masker));
        return { facts: given.flatMap((it) => decideOnBoard(it, context) ?? []) };
      },
      () => keep({ id: findItem(storage.store, id).id }),
    );
    return { id };
  });
  // Nothing depends on a new item yet, so it is in no cycle.
  const graph = { ...graphOn(storage.store), ...(request.does === "create" && { acyclic: true }) };
  return itemView(storage.store, findItem(storage.store, id), graph);
}

function masked(command: BoardCommand, { maskFields }: Masker): BoardCommand {
  if (command.type === "note") return maskFields(command, ["text"]);
  if (command.type === "detail")
    return { ...command, details: maskFields(command.details, ["dod", "design"]) };
  if (command.type === "create")
    return { ...command, fields: maskFields(command.fields, ["title", "description"]) };
  if (command.type !== "update") return command;
  return {
    ...command,
    fields: maskFields(command.fields, ["title", "description", "closeReason"]),
  };
}

export function create(who: TeamCaller, { key, ...item }: NewItem & Once): Promise<ItemView> {
  const { title, type, priority, description, dod, design, parent, dependsOn = [] } = item;
  return edit(who, { does: "create", with: item, key }, (store, id) => [
    {
      type: "create",
      id,
      fields: { title, type, priority, description, parent: parent && findItem(store, parent).id },
      dependsOn: dependsOn.map((other) => findItem(store, other).id),
    },
    { type: "detail", item: { id, tick: 0, dod: "", design: "" }, details: { dod, design } },
  ]);
}

export function update(who: TeamCaller, id: string, { key, ...changes }: ItemChanges & Once) {
  return edit(who, { does: "update", id, with: changes, key }, (store) => {
    const item = findItem(store, id);
    const fields = { ...changes, parent: changes.parent && findItem(store, changes.parent).id };
    return [
      { type: "update", item, fields },
      { type: "detail", item, details: changes },
    ];
  });
}

export function close(
  who: TeamCaller,
  id: string,
  { reason, key }: { reason?: string } & Once = {},
) {
  const fields = { status: "closed", closeReason: reason } as const;
  return edit(who, { does: "close", id, with: reason, key }, (store) => ({
    type: "update",
    item: findItem(store, id),
    fields,
  }));
}

export function claim(who: TeamCaller, id: string, { key }: Once = {}): Promise<ItemView> {
  return edit(who, { does: "claim", id, key }, (store) => ({
    type: "claim",
    item: findItem(store, id),
  }));
}

export const setDependency =
  (present: boolean) =>
  (who: TeamCaller, id: string, other: string, { key }: Once = {}) =>
    edit(who, { does: "depend", id, with: [other, present], key }, (store) => {
      const item = findItem(store, id);
      // A dependency on an item that has yet to arrive from another machine can still be removed.
      const on = item.dependsOn.includes(other) ? other : findItem(store, other).id;
      return { type: "depend", item, on, present };
    });

export const setMention =
  (present: boolean) =>
  (who: TeamCaller, id: string, typed: string, { key }: Once = {}) =>
    edit(who, { does: "mention", id, with: [typed, present], key }, (store) => {
      const item = findItem(store, id);
      const other = item.mentions.includes(typed) ? typed : findItem(store, typed).id;
      return { type: "mention", item, other, present };
    });

export async function addNote(
  who: TeamCaller,
  id: string,
  text: string,
  { key }: Once = {},
): Promise<ItemDetail> {
  const noted = await edit(who, { does: "note", id, with: text, key }, (store) => ({
    type: "note",
    item: findItem(store, id),
    text,
  }));
  return show(who, noted.id);
}
