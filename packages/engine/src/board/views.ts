import { blockersOf, type Item } from "@troupe/board";
import type { ItemView } from "../api/board.js";
import { timeText } from "../workspace/call.js";
import type { Store } from "../workspace/site.js";
import { finderOn } from "./find.js";

export function itemViews(store: Store, items: readonly Item[]): ItemView[] {
  const blockers = blockersOf(items, finderOn(store, items));
  return items.map((item) => ({
    id: item.id,
    type: item.type,
    title: item.title,
    description: item.description,
    priority: item.priority,
    status: item.status,
    assignee: item.assignee,
    parent: item.parent,
    depends_on: item.dependsOn,
    blocked_by: blockers(item),
    close_reason: item.closeReason,
    created_by: item.createdBy,
    created_at: timeText(item.createdAt),
    updated_at: timeText(item.updatedAt),
  }));
}

export const itemView = (store: Store, item: Item) => itemViews(store, [item])[0] as ItemView;
