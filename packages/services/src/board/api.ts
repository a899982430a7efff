import type { Warning } from "@troupe/core";
import type { Once } from "../calls/once.js";

/** The project's work items. Wherever an id is asked for, a unique prefix of it will do. */
export interface BoardApi {
  create(request: NewItem & Once): Promise<ItemView>;
  /** The unfinished items, the most urgent first; or those of one status; or all. */
  list(options?: { status?: ItemStatus | "all"; limit?: number }): Promise<ItemList>;
  show(id: string): Promise<ItemDetail>;
  /** What is open and waits for nothing, the most urgent first. */
  next(options?: { limit?: number }): Promise<ItemList>;
  blocked(): Promise<ItemList>;
  /** Takes an item for the caller. Of simultaneous claims, all but one fail with a conflict. */
  claim(id: string, options?: Once): Promise<ItemView>;
  /** Setting the status back to `open` also releases the item. */
  update(id: string, changes: ItemChanges & Once): Promise<ItemView>;
  close(id: string, options?: { reason?: string } & Once): Promise<ItemView>;
  addDependency(id: string, on: string, options?: Once): Promise<ItemView>;
  removeDependency(id: string, on: string, options?: Once): Promise<ItemView>;
  /** Adds a note under the caller's name. Notes are never changed or removed. */
  addNote(id: string, text: string, options?: Once): Promise<ItemDetail>;
  /** Makes an item refer to another. A mention never blocks. */
  addMention(id: string, other: string, options?: Once): Promise<ItemView>;
  removeMention(id: string, other: string, options?: Once): Promise<ItemView>;
  /**
   * Adds the tasks of a Markdown list, or the issues in the JSON of `gh issue list`: all or none.
   * What was imported before, on any machine, is not added again.
   */
  import(text: string, options?: Once): Promise<ItemImport>;
  /** The newest items, closed ones too, that hold every word of the text. */
  search(text: string, options?: { limit?: number }): Promise<ItemList>;
  /** @internal The board's section of the prime block. */
  prime(): Promise<{ text: string }>;
}

export type ItemStatus = "open" | "in_progress" | "closed";

export interface NewItem {
  title: string;
  /** One word. Default: `task`. */
  type?: string;
  /** From 0, the most urgent, to 4. Default: 2. */
  priority?: number;
  description?: string;
  /** The definition of done. */
  dod?: string;
  design?: string;
  parent?: string;
  dependsOn?: string[];
}

export interface ItemChanges {
  title?: string;
  type?: string;
  priority?: number;
  description?: string;
  /** The definition of done. */
  dod?: string;
  design?: string;
  status?: ItemStatus;
  assignee?: string | null;
  parent?: string | null;
}

export interface ItemView {
  id: string;
  type: string;
  title: string;
  description: string;
  /** The definition of done. */
  dod: string;
  design: string;
  priority: number;
  status: ItemStatus;
  assignee: string | null;
  parent: string | null;
  depends_on: string[];
  /** The dependencies that it still waits for. */
  blocked_by: string[];
  mentions: string[];
  close_reason: string | null;
  created_by: string;
  created_at: string;
  updated_at: string;
}

export interface ItemNote {
  author: string;
  text: string;
  created_at: string;
}

export interface ItemDetail extends ItemView {
  /** Oldest first. */
  notes: ItemNote[];
  children: string[];
  /** The threads that were opened with this item in their `nxf_ids` reference, oldest first. */
  threads: string[];
}

/** Both lists are in the order of the file. */
export interface ItemImport {
  created: ItemView[];
  /** The items that an earlier import added. */
  existing: ItemView[];
  warnings: Warning[];
}

export interface ItemList {
  items: ItemView[];
  /** Whether the limit left items out. */
  more: boolean;
}
