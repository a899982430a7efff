import type { Cause, Order } from "@troupe/coordinator";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { json } from "../sqlite/damage.js";
import { flag } from "../sqlite/statements.js";

const offByDefault = (name: string) => flag(name).default(false);
const counter = (name: string) => integer(name).notNull().default(0);

export interface Server {
  urls: string[];
  replicas: number;
  /** Paths. The files themselves are never copied. */
  credentials?: string | undefined;
  tokenFile?: string | undefined;
  passwordFile?: string | undefined;
  tlsCa?: string | undefined;
  /** Whose password that is. */
  user?: string | undefined;
  /** A person has chosen to do without TLS beyond loopback. */
  plainText?: boolean | undefined;
}

/** One row, from the first `bind` on. Unbinding keeps it, so that binding again goes on from there. */
export const binding = sqliteTable("binding", {
  /** Distinguishes this database from an earlier one of the same workspace and machine. */
  copy: text("copy").primaryKey(),
  machine: text("machine").notNull(),
  workspace: text("workspace").notNull(),
  server: text("server", { mode: "json" }).$type<Server>(),
  /** The stream that the positions below belong to. */
  stream: text("stream"),
  /** The last message read from the stream. */
  read: counter("read"),
  /** The last event of the log that has been published, and the number of its last frame. */
  published: counter("published"),
  frames: counter("frames"),
});

export const machines = sqliteTable("machines", {
  id: text("id").primaryKey(),
  name: text("name"),
  /**
   * The machine was added to the trust list while the stream was unreachable, so its earlier frames are still unread.
   */
  unheard: offByDefault("unheard"),
});

/** How many frames of each copy have been taken in. */
export const sources = sqliteTable("sources", {
  id: text("id").primaryKey(),
  taken: counter("taken"),
});

/** Frames with a good signature that have not been taken in yet. */
export const frames = sqliteTable(
  "frames",
  {
    source: text("source").notNull(),
    number: integer("number").notNull(),
    machine: text("machine").notNull(),
    untrusted: offByDefault("untrusted"),
    last: offByDefault("last"),
    data: text("data").notNull(),
  },
  (table) => [primaryKey({ columns: [table.source, table.number] })],
);

/** Commits that wait for something: the event before them, or trust in their machine. */
export const parked = sqliteTable(
  "parked",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull(),
    awaits: text("awaits").notNull(),
    machine: text("machine").notNull(),
    untrusted: offByDefault("untrusted"),
    commit: json<unknown>("commit"),
  },
  (table) => [index("parked_by_awaits").on(table.awaits)],
);

export const syncProblems = sqliteTable("sync_problems", {
  subject: text("subject").primaryKey(),
  code: text("code").notNull(),
  msg: text("msg").notNull(),
});

/** An operation with no row here has never left this machine, and is not paused. */
export const placements = sqliteTable("placements", {
  operation: text("operation").primaryKey(),
  /** The machine it was opened on. Null: this copy. */
  opener: text("opener"),
  /** Another machine decides for it. */
  away: offByDefault("away"),
  /** Some of it was written by a machine that was not trusted when that arrived. */
  untrusted: offByDefault("untrusted"),
  /** It was under way when this database was copied, and waits for a person to say that it goes on here. */
  paused: offByDefault("paused"),
});

export interface GivenOrder {
  command: Order;
  /** Null: it was given here. */
  machine: string | null;
  untrusted: boolean;
  at: number;
}

export const orders = sqliteTable(
  "orders",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    operation: text("operation").notNull(),
    /** Null while only the owner's acknowledgement has arrived. */
    given: text("given", { mode: "json" }).$type<GivenOrder>(),
    settled: offByDefault("settled"),
    refusal: text("refusal", { mode: "json" }).$type<Cause>(),
  },
  (table) => [
    index("orders_by_operation").on(table.operation),
    index("orders_by_settled").on(table.settled),
  ],
);
