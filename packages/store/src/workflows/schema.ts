import type { Instance } from "@troupe/workflows";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { json } from "../sqlite/damage.js";

/** Each instance's state, derived from its events. */
export const workflowInstances = sqliteTable("workflow_instances", {
  seq: integer("seq").primaryKey(),
  id: text("id").notNull().unique(),
  runId: text("run_id").unique(),
  updatedAt: integer("updated_at").notNull(),
  record: json<Instance>("record"),
});
