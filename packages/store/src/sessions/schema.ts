import type { Media } from "@troupe/models";
import { blob, index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Quotes } from "../log/quotes.js";
import { json, optionalJson } from "../sqlite/damage.js";

// These tables never leave the machine.

/** What a session was started with. In `spec`, the prompt's layers are replaced by their hash. */
export const specs = sqliteTable("specs", {
  session: text("session").primaryKey(),
  token: text("token").notNull().unique(),
  spec: json<unknown>("spec"),
});

export const transcripts = sqliteTable(
  "transcripts",
  {
    seq: integer("seq").primaryKey(),
    operation: text("operation").notNull(),
    session: text("session").notNull(),
    at: integer("at").notNull(),
    /** JSON, without the bodies that `quotes` names. */
    entry: text("entry").notNull(),
    quotes: optionalJson<Quotes>("quotes"),
  },
  (table) => [
    index("transcripts_by_session").on(table.session),
    index("transcripts_by_operation").on(table.operation),
  ],
);

/** The process groups that the host has started and not yet seen end. */
export const processGroups = sqliteTable("process_groups", {
  pid: integer("pid").primaryKey(),
  identity: text("identity").notNull(),
});

export const environments = sqliteTable("environments", {
  operation: text("operation").primaryKey(),
  /** The hash of its variables' digests, which are among the blobs. */
  key: text("key").notNull(),
  chosenAt: integer("chosen_at").notNull(),
  /** Set once a host has had to substitute another environment: the names of the variables that differ. */
  differing: optionalJson<string[]>("differing"),
});

/** One row: which file this database was, in which folder, when it was last opened. */
export const home = sqliteTable("home", {
  only: integer("only").primaryKey(),
  inodes: text("inodes").notNull(),
  birth: text("birth"),
});

export const deniedHosts = sqliteTable(
  "denied_hosts",
  {
    operation: text("operation").notNull(),
    host: text("host").notNull(),
    at: integer("at").notNull(),
  },
  (table) => [primaryKey({ columns: [table.operation, table.host] })],
);

/** Images and PDFs, each stored once under its hash. */
export const media = sqliteTable("media", {
  hash: text("hash").primaryKey(),
  content: blob("content", { mode: "buffer" }).notNull(),
});

/** What keeps an image or a PDF stored. */
export const mediaUses = sqliteTable(
  "media_uses",
  {
    seq: integer("seq").primaryKey(),
    operation: text("operation").notNull(),
    /** The thread whose request it is attached to. Null: a tool returned it. */
    thread: text("thread"),
    hash: text("hash").notNull(),
    name: text("name").notNull(),
    mediaType: text("media_type").$type<Media["mediaType"]>().notNull(),
    bytes: integer("bytes").notNull(),
  },
  (table) => [
    index("media_uses_by_operation").on(table.operation),
    index("media_uses_by_hash").on(table.hash),
  ],
);
