import type { MemoryRecord } from "@troupe/memory";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const memories = sqliteTable(
  "memories",
  {
    key: text("key").primaryKey(),
    forgotten: integer("forgotten", { mode: "boolean" }).notNull(),
    record: text("record", { mode: "json" }).$type<MemoryRecord>().notNull(),
  },
  (table) => [index("memories_by_forgotten").on(table.forgotten)],
);
