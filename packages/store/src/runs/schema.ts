import type { Run } from "@troupe/board";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { json } from "../sqlite/damage.js";
import { flag } from "../sqlite/statements.js";

// A run belongs to the machine that it was started on.

export const runs = sqliteTable("runs", {
  seq: integer("seq").primaryKey(),
  id: text("id").notNull().unique(),
  record: json<Run>("record"),
});

export const runItems = sqliteTable(
  "run_items",
  {
    seq: integer("seq").primaryKey(),
    operation: text("operation").notNull().unique(),
    run: text("run").notNull(),
    item: text("item").notNull(),
    /** Exempt from the run's budget, because a person resumed the operation after that budget was reached. */
    exempt: flag("exempt").default(false),
  },
  (table) => [index("run_items_by_run").on(table.run), index("run_items_by_item").on(table.item)],
);
