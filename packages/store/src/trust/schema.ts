import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Whom this workspace trusts. The list never leaves the machine. */
export const trust = sqliteTable(
  "trust",
  {
    kind: text("kind").$type<"workspace" | "machine">().notNull(),
    /** A workspace's name, or a machine's id. */
    id: text("id").notNull(),
    key: text("key").notNull(),
    since: integer("since").notNull(),
  },
  (table) => [primaryKey({ columns: [table.kind, table.id] })],
);
