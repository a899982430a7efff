import type { ItemDetail, ItemList, ItemView } from "@troupe/engine";
import {
  bold,
  dim,
  indent,
  lines,
  oneLine,
  paragraphs,
  type Text,
  table,
} from "../terminal/text.js";

function stateOf({ status, blocked_by }: ItemView): string {
  return blocked_by.length > 0 ? `${status}, waits for ${blocked_by.join(" ")}` : status;
}

export function renderItems({ items, more }: ItemList, whenEmpty: string): Text {
  if (items.length === 0) return whenEmpty;
  const rows = items.map((item) => [
    item.id,
    `P${item.priority}`,
    item.type,
    stateOf(item),
    oneLine(item.assignee ?? "-", 30),
    oneLine(item.title, 80),
  ]);
  const listing = table(["ITEM", "PRIORITY", "TYPE", "STATUS", "ASSIGNEE", "TITLE"], rows);
  return more ? lines([listing, dim("There are more. Raise --limit to see them.")]) : listing;
}

export function renderChange(verb: string, item: ItemView): Text {
  return [`${verb} `, bold(item.id), `: ${oneLine(item.title)} `, dim(`(${stateOf(item)})`)];
}

export function renderItem(item: ItemDetail): Text {
  const facts = Object.entries({
    assignee: item.assignee,
    parent: item.parent,
    children: item.children.join(" "),
    "depends on": item.depends_on.join(" "),
    threads: item.threads.join(" "),
    created: `${item.created_at} by ${item.created_by}`,
    updated: item.updated_at,
  }).flatMap(([name, value]) => (value ? [[dim(name.padEnd(12)), value]] : []));
  return paragraphs([
    lines([
      [bold(item.id), ` ${item.title}`],
      `P${item.priority} ${item.type}, ${stateOf(item)}`,
      ...facts,
    ]),
    ...(item.description ? [indent(item.description)] : []),
    ...(item.close_reason ? [lines(["Closed because:", indent(item.close_reason)])] : []),
  ]);
}
