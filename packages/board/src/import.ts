import { errorMessage, oneLine, sha256, type Warning } from "@troupe/core";
import { type Entry, unreadable } from "./backlog/backlog.js";
import { checkedFields, DEFAULTS } from "./fields.js";
import { type Fields, type FindItem, type Item, itemIdFor } from "./item.js";
import type { BoardFact } from "./merge.js";

export { readBacklog } from "./backlog/read.js";

export interface ImportPlan {
  facts: BoardFact[];
  /** The ids of the new items and of those that were there, each in the file's order. */
  created: string[];
  existing: string[];
  warnings: Warning[];
}

/** A tick lower than any edit's, so that an import on another machine undoes nothing, however late it arrives. */
const BEFORE_ANY_EDIT = 0;

/** An entry with its item's id, and the item if the board has it. */
interface Match {
  entry: Entry;
  digest: string;
  id: string;
  item?: Item;
}

/**
 * Adds the items that the board lacks. A task depends on its subtasks, and gaining new ones is the only
 * change that an import makes to an existing item.
 */
export function planImport(entries: Entry[], find: FindItem): ImportPlan {
  const plan: ImportPlan = { facts: [], created: [], existing: [], warnings: [] };
  const visit = (found: Match, parent: string | null): void => {
    const { entry, digest, id, item } = found;
    const parts = match(entry.children, id, find);
    const fresh = parts.filter((part) => !part.item);
    const dependencies = Object.fromEntries(fresh.map((part) => [part.id, true]));
    const edit = { item: id, tick: BEFORE_ANY_EDIT, dependencies };
    if (item) {
      plan.existing.push(id);
      plan.warnings.push(...differences(found, item));
      if (fresh.length > 0) plan.facts.push({ type: "item-changed", ...edit, fields: {} });
    } else {
      const origin = { place: plan.created.length + plan.existing.length, digest };
      plan.created.push(id);
      plan.facts.push({ type: "item-imported", ...edit, fields: fieldsOf(entry, parent), origin });
    }
    for (const part of parts) visit(part, id);
  };
  for (const found of match(entries, null, find)) visit(found, null);
  return plan;
}

/**
 * Ids are derived from the entries, so every machine computes the same ones. Entries that share a key get
 * numbered ids, and are matched to their items by content, even if they have moved in the file.
 */
function match(siblings: Entry[], parent: string | null, find: FindItem): Match[] {
  const matches: Match[] = [];
  const groups = new Map<string, Map<string, Match>>();
  for (const entry of siblings) {
    const digest = sha256(JSON.stringify([entry.section, entry.description])).slice(-16);
    const group = groups.get(entry.key) ?? new Map<string, Match>();
    const twin = group.get(digest);
    if (twin) {
      const children = [...twin.entry.children, ...entry.children];
      twin.entry = { ...twin.entry, children, done: twin.entry.done && entry.done };
      continue;
    }
    const found = { entry, digest, id: "" };
    groups.set(entry.key, group.set(digest, found));
    matches.push(found);
  }
  for (const [key, group] of groups) {
    assignIds(
      [...group.values()],
      (number) => itemIdFor(JSON.stringify([parent, key, number])),
      find,
    );
  }
  return matches;
}

function assignIds(group: Match[], idOf: (number: number) => string, find: FindItem): void {
  const stored: Item[] = [];
  for (let item = find(idOf(0)); item; item = find(idOf(stored.length))) stored.push(item);
  for (const found of group) {
    found.item = stored.find(({ imported }) => imported?.digest === found.digest);
  }
  const edited = stored.filter((item) => !group.some((found) => found.item === item));
  const inSections = new Set(group.map(({ entry }) => entry.section)).size > 1;
  let next = stored.length;
  for (const found of group) {
    found.item ??= edited.shift();
    found.id = found.item?.id ?? idOf(next++);
    const { section, description } = found.entry;
    // Several sections have a task with this title, so the description names the section.
    if (inSections && section && !found.item) {
      found.entry = {
        ...found.entry,
        description: `Section: ${section}\n\n${description}`.trimEnd(),
      };
    }
  }
}

function fieldsOf(entry: Entry, parent: string | null): Fields {
  const { title, description, type, priority, done, where } = entry;
  const status = done ? "closed" : "open";
  const closeReason = done ? "It was done when it was imported." : null;
  try {
    const given = checkedFields({
      title,
      description,
      type,
      priority,
      status,
      closeReason,
      parent,
    });
    return { ...DEFAULTS, title, ...given };
  } catch (error) {
    throw unreadable(`${where}: ${errorMessage(error)}`);
  }
}

function differences(
  { entry, digest }: Match,
  { id, status, imported, description }: Item,
): Warning[] {
  const name = `"${oneLine(entry.title, 60)}" (${entry.where})`;
  if (entry.done) {
    const msg = `${name} is marked as done, but not on the board. \`nxf close ${id}\` closes it.`;
    return status === "closed" ? [] : [{ code: "done_in_file", msg }];
  }
  if (digest === imported?.digest || entry.description === description) return [];
  const msg = `${name} is on the board as ${id}, which keeps its own description. If it is other work, give it another title.`;
  return [{ code: "differs_from_board", msg }];
}
