import type { Instance } from "@troupe/workflows";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What each instance's events add up to. */
export const workflowInstances = sqliteTable("workflow_instances", {
  seq: integer("seq").primaryKey(),
  id: text("id").notNull().unique(),
  runId: text("run_id").unique(),
  updatedAt: integer("updated_at").notNull(),
  record: text("record", { mode: "json" }).$type<Instance>().notNull(),
});
