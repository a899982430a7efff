import type { Outcome, ScheduleState } from "@troupe/schedules";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { json } from "../sqlite/damage.js";

// Each machine follows the schedules for itself, so neither table replicates.

export const schedules = sqliteTable("schedules", {
  name: text("name").primaryKey(),
  record: json<ScheduleState>("record"),
});

/** Settled times are kept after their schedule is removed, so that adding it again repeats none of them. */
export const scheduleTimes = sqliteTable(
  "schedule_times",
  {
    seq: integer("seq").primaryKey(),
    name: text("name").notNull(),
    time: integer("time").notNull(),
    outcome: json<Outcome>("outcome"),
    /** The operation that was opened for this time. */
    operation: text("operation"),
  },
  (table) => [
    uniqueIndex("schedule_times_once").on(table.name, table.time),
    index("schedule_times_by_name").on(table.name),
  ],
);
