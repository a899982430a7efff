import type { BoardFact } from "@troupe/board";
import type { MemoryFact } from "@troupe/memory";
import { boardTables } from "../board/items.js";
import type { Database } from "../database.js";
import type { Event, eventLog } from "../log.js";
import { memoryTable } from "../memory/memories.js";

/** A change to the board or the memories. Any machine may make one: they have no owner. */
export type Edit = Event<BoardFact | MemoryFact>;

export function editedTables(db: Database, log: ReturnType<typeof eventLog>) {
  const { board, project: projectItem } = boardTables(db);
  const { memories, project: projectMemory } = memoryTable(db);

  return {
    board,
    memories,

    /**
     * Logs an edit from this machine or another and updates the tables, or returns false if it is
     * already logged. The same edits give the same state in any order. Call it inside `write`.
     */
    applyEdit(edit: Edit & { machine?: string }): boolean {
      if (log.has(edit.id)) return false;
      log.append(edit);
      const { fact } = edit;
      if ("item" in fact) projectItem({ ...edit, fact });
      else projectMemory({ ...edit, fact });
      return true;
    },
  };
}
