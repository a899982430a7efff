import type { Effect, MessageKind, Operation, Party, Session, Thread } from "@troupe/coordinator";
import type { WorkflowEffect } from "@troupe/workflows";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { json } from "./json-column.js";

const flag = (name: string) => integer(name, { mode: "boolean" }).notNull();

/** The log. The tables down to `outbox` are what these events add up to. */
export const events = sqliteTable(
  "events",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    format: integer("format").notNull(),
    /** What the event belongs to, such as an operation's id. */
    stream: text("stream").notNull(),
    author: text("author").notNull(),
    at: integer("at").notNull(),
    fact: json<{ type: string }>("fact"),
    /** For an operation's event: the event before it, and the first that was decided with it. */
    previous: text("previous"),
    commit: text("commit"),
    /** The machine that it came from. Null: it was written here. */
    machine: text("machine"),
    /** That machine was not trusted when it arrived. */
    untrusted: flag("untrusted").default(false),
    /** A take-over has overruled it. */
    lost: flag("lost").default(false),
  },
  (table) => [index("events_by_stream").on(table.stream)],
);

export const operations = sqliteTable(
  "operations",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    /** The id of its newest event, which tells a process whether the state it holds is current. */
    version: text("version").notNull(),
    open: flag("open"),
    record: json<Operation>("record"),
  },
  (table) => [index("operations_by_open").on(table.open)],
);

/** A table of the records that make up operations' states. */
function partOfOperation<T>(name: string) {
  return sqliteTable(
    name,
    {
      seq: integer("seq").primaryKey(),
      id: text("id").notNull().unique(),
      operation: text("operation").notNull(),
      record: json<T>("record"),
    },
    (table) => [index(`${name}_by_operation`).on(table.operation)],
  );
}
export type PartTable<T> = ReturnType<typeof partOfOperation<T>>;

export const threads = partOfOperation<Thread>("threads");
export const sessions = partOfOperation<Session>("sessions");

export const messages = sqliteTable(
  "messages",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    thread: text("thread").notNull(),
    from: json<Party>("from"),
    kind: text("kind").$type<MessageKind>().notNull(),
    substituted: flag("substituted"),
    needsRework: flag("needs_rework"),
    composed: flag("composed"),
    at: integer("at").notNull(),
    body: text("body").notNull(),
  },
  (table) => [index("messages_by_thread").on(table.thread)],
);

/** The declaration that each persona's newest session was opened under. */
export const lastRuns = sqliteTable("last_runs", {
  persona: text("persona").primaryKey(),
  declaration: text("declaration").notNull(),
});

export const leases = sqliteTable("leases", {
  seq: integer("seq").primaryKey(),
  operation: text("operation").notNull().unique(),
});

export const missed = sqliteTable(
  "missed",
  {
    message: text("message").primaryKey(),
    persona: text("persona").notNull(),
    operation: text("operation").notNull(),
    session: text("session").notNull(),
  },
  (table) => [index("missed_by_persona").on(table.persona)],
);

export const outbox = sqliteTable(
  "outbox",
  {
    seq: integer("seq").primaryKey(),
    key: text("key").notNull().unique(),
    operation: text("operation").notNull(),
    effect: json<Effect | WorkflowEffect>("effect"),
  },
  (table) => [index("outbox_by_operation").on(table.operation)],
);

/** Frozen declarations, each stored once under its hash. */
export const blobs = sqliteTable("blobs", {
  hash: text("hash").primaryKey(),
  content: text("content").notNull(),
});

/** What a session was started with. This table and those below never leave the machine. */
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
    entry: json<unknown>("entry"),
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
