import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

const counts = () => ({
  input_tokens: integer("input_tokens").notNull(),
  output_tokens: integer("output_tokens").notNull(),
  cache_creation_input_tokens: integer("cache_creation_input_tokens").notNull(),
  cache_read_input_tokens: integer("cache_read_input_tokens").notNull(),
  /** In billionths of a dollar. Null for a model with no price. */
  cost: integer("cost"),
});

/** What each persona has spent on each model in each operation. */
export const spending = sqliteTable(
  "spending",
  {
    seq: integer("seq").primaryKey(),
    operation: text("operation").notNull(),
    persona: text("persona").notNull(),
    model: text("model").notNull(),
    firstAt: integer("first_at").notNull(),
    lastAt: integer("last_at").notNull(),
    requests: integer("requests").notNull(),
    ...counts(),
  },
  (table) => [uniqueIndex("spending_by_key").on(table.operation, table.persona, table.model)],
);

/** The single requests. They are read for the daily budget, and for a total that began before a report's period. */
export const charges = sqliteTable(
  "charges",
  {
    seq: integer("seq").primaryKey(),
    total: integer("total").notNull(),
    at: integer("at").notNull(),
    ...counts(),
  },
  (table) => [index("charges_by_total").on(table.total, table.at)],
);
