import type { Details, Fields, Item, Note, Origin } from "./item.js";

interface Edit {
  item: string;
  /** Logical time: higher than that of every edit of the item that its author had seen. */
  tick: number;
}

/** By the other item's id. `false` removes the link. */
type Links = Record<string, boolean>;

/**
 * An older release silently drops an unknown field, but waits for an upgrade at an unknown type. So never add
 * a field to a fact: add a new type.
 */
export type BoardFact =
  | (Edit & { type: "item-created"; fields: Fields; dependencies: Links })
  | (Edit & { type: "item-imported"; fields: Fields; dependencies: Links; origin: Origin })
  | (Edit & { type: "item-changed"; fields: Partial<Fields>; dependencies: Links })
  | (Edit & { type: "item-detailed"; details: Partial<Details>; mentions: Links })
  | (Edit & { type: "item-noted"; text: string });

interface Stamp {
  tick: number;
  event: string;
}

type Registers = Record<string, Stamp & { value: unknown }>;

interface Creation {
  by: string;
  at: number;
  imported?: Origin & { event: string };
}

/**
 * An item's merged events. A removed link stays recorded, so an older addition that arrives late
 * loses.
 */
export interface ItemRecord {
  id: string;
  /** Missing while only later edits have arrived. */
  created?: Creation;
  updatedAt: number;
  tick: number;
  /** Includes the item's details. */
  fields: Registers;
  dependencies: Registers;
  mentions?: Registers;
  /** Oldest first. */
  notes?: (Stamp & Note)[];
}

const isAfter = (a: Stamp, b: Stamp) => a.tick > b.tick || (a.tick === b.tick && a.event > b.event);

/** The result depends on which events were merged, never on their order or on repeats. */
export function mergeItem(
  record: ItemRecord | undefined,
  { id: event, author, at, fact }: { id: string; author: string; at: number; fact: BoardFact },
): ItemRecord {
  const stamp = { tick: fact.tick, event };
  const newest = (held: Registers = {}, values: object): Registers => {
    const winners = Object.entries(values).filter(([name]) => {
      const old = held[name];
      return !old || isAfter(stamp, old);
    });
    const written = winners.map(([name, value]) => [name, { value, ...stamp }]);
    return { ...held, ...Object.fromEntries(written) };
  };
  const merged: ItemRecord = {
    id: fact.item,
    fields: {},
    dependencies: {},
    ...record,
    updatedAt: Math.max(at, record?.updatedAt ?? 0),
    tick: Math.max(fact.tick, record?.tick ?? 0),
  };
  if (fact.type === "item-noted") {
    const others = merged.notes?.filter((note) => note.event !== event) ?? [];
    const notes = [...others, { ...stamp, author, at, text: fact.text }];
    return { ...merged, notes: notes.sort((a, b) => (isAfter(a, b) ? 1 : -1)) };
  }
  if (fact.type === "item-detailed") {
    const fields = newest(merged.fields, fact.details);
    return { ...merged, fields, mentions: newest(merged.mentions, fact.mentions) };
  }
  if (fact.type === "item-created") merged.created = { by: author, at };
  if (fact.type === "item-imported" && isFirstImport(merged.created, at, event)) {
    merged.created = { by: author, at, imported: { ...fact.origin, event } };
  }
  return {
    ...merged,
    fields: newest(merged.fields, fact.fields),
    dependencies: newest(merged.dependencies, fact.dependencies),
  };
}

/** Two machines can import the same item. The earlier import is its creation. */
function isFirstImport(held: Creation | undefined, at: number, event: string): boolean {
  return !held || at < held.at || (at === held.at && event < (held.imported?.event ?? ""));
}

/** An item exists once its creation has arrived. */
export function itemOf(record: ItemRecord): Item | undefined {
  const { id, created, updatedAt, tick, notes = [] } = record;
  if (!created) return undefined;
  const values = Object.entries(record.fields).map(([name, { value }]) => [name, value]);
  return {
    dod: "",
    design: "",
    ...(Object.fromEntries(values) as Fields),
    id,
    dependsOn: linked(record.dependencies),
    mentions: linked(record.mentions),
    notes: notes.map(({ author, at, text }) => ({ author, at, text })),
    ...(created.imported && { imported: created.imported }),
    createdBy: created.by,
    createdAt: created.at,
    updatedAt,
    tick,
  };
}

function linked(links: Registers = {}): string[] {
  return Object.keys(links)
    .filter((other) => links[other]?.value)
    .sort();
}
