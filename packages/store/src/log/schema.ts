import type { RunEffect } from "@troupe/board";
import type { Effect, MessageKind, Party } from "@troupe/coordinator";
import type { WorkflowEffect } from "@troupe/workflows";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { json, optionalJson } from "../sqlite/damage.js";
import { flag } from "../sqlite/statements.js";
import type { Quotes } from "./quotes.js";

const quotes = () => optionalJson<Quotes>("quotes");

/** The event log. The messages, the outbox and every operation's state are derived from these events. */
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
    /** JSON, without the bodies that `quotes` names. */
    fact: text("fact").notNull(),
    quotes: quotes(),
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

/** Other rows quote these by `seq`, so none is ever deleted. */
export const messages = sqliteTable(
  "messages",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull(),
    thread: text("thread").notNull(),
    from: json<Party>("from"),
    kind: text("kind").$type<MessageKind>().notNull(),
    substituted: flag("substituted"),
    needsRework: flag("needs_rework"),
    composed: flag("composed"),
    at: integer("at").notNull(),
    body: text("body").notNull(),
    quotes: quotes(),
    /** A take-over has overruled it, and it is kept only for the rows that quote it. */
    overruled: flag("overruled").default(false),
  },
  (table) => [
    uniqueIndex("messages_by_id").on(table.id).where(sql`NOT overruled`),
    index("messages_by_thread").on(table.thread),
  ],
);

export const outbox = sqliteTable("outbox", {
  seq: integer("seq").primaryKey(),
  key: text("key").notNull().unique(),
  operation: text("operation").notNull(),
  effect: json<Effect | WorkflowEffect | RunEffect>("effect"),
});

/** Frozen declarations and prompts, each stored once under its hash. */
export const blobs = sqliteTable("blobs", {
  hash: text("hash").primaryKey(),
  content: text("content").notNull(),
});

export interface NotifyFailure {
  /** Holds neither the target's address nor any variable's value. */
  msg: string;
  /** Waiting will not help. */
  needsFix: boolean;
  since: number;
  attempts: number;
  retryAt: number;
}

/** These never leave the machine. */
export const notifyCursors = sqliteTable("notify_cursors", {
  /** The hash of its `url` or `run`, as written. */
  target: text("target").primaryKey(),
  /** The target has been sent every notification up to this event. */
  seq: integer("seq").notNull(),
  /** Why the next notification could not be sent. */
  failure: optionalJson<NotifyFailure>("failure"),
});

/** The results of requests that came with an idempotency key. */
export const receipts = sqliteTable("receipts", {
  key: text("key").primaryKey(),
  /** A digest of the request. */
  digest: text("digest").notNull(),
  result: text("result").notNull(),
});
