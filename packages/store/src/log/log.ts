import type { Fact } from "@troupe/coordinator";
import { and, desc, eq, gt, isNull, lt, lte, max, ne, or, type SQL, sql } from "drizzle-orm";
import { type Database, inserter, lazily, param, params, reader } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import type { Messages } from "./messages.js";
import { events } from "./schema.js";

/** The version of the facts' shapes, stored with every event. */
export const FORMAT = 1;

export interface Event<Fact extends { type: string } = { type: string }> {
  /** Unique across machines. */
  id: string;
  stream: string;
  author: string;
  at: number;
  fact: Fact;
}

type Row = typeof events.$inferSelect;
type NewRow = Omit<typeof events.$inferInsert, "format">;
export type LoggedEvent = Omit<Row, "fact" | "quotes"> & Event;

/** Where the events of one decision came from, and what they follow. */
export interface Provenance {
  /**
   * The id of the preceding event, or null for an operation's first. Given only for an operation, whose
   * events form a chain and are replicated one commit at a time.
   */
  previous?: string | null | undefined;
  machine?: string | null | undefined;
  untrusted?: boolean;
  lost?: boolean;
}

/** An event after which work may need a person, or has ended. */
export type Milestone = Pick<Row, "seq" | "id" | "stream" | "at" | "commit" | "machine"> & {
  type: (typeof MILESTONES)[number] | "message-posted";
};

const MILESTONES = [
  "operation-ended",
  "turn-interrupted",
  "worktree-failed",
  "run-ended",
  "time-held",
] as const;
const MILESTONE_PAGE = 1000;

export type Log = ReturnType<typeof eventLog>;

export function eventLog(db: Database, transactions: Transactions, messages: Messages) {
  const insert = inserter(db, () =>
    db.insert(events).values({
      ...params("id", "stream", "author", "at", "fact", "quotes"),
      ...params("previous", "commit", "machine", "untrusted", "lost"),
      format: FORMAT,
    }),
  );
  const buffer = transactions.buffer<[readonly Event[], Provenance]>((decisions) => {
    const rows: NewRow[] = [];
    for (const [decided, provenance] of decisions) addRows(rows, decided, provenance);
    insert(rows);
  });

  function addRows(rows: NewRow[], decided: readonly Event[], provenance: Provenance): void {
    const { machine = null, untrusted = false, lost = false } = provenance;
    const commit = provenance.previous === undefined ? null : decided[0]?.id;
    let previous = provenance.previous ?? null;
    for (const { id, stream, author, at, fact: whole } of decided) {
      const { text: fact, quotes } = isPosting(whole)
        ? messages.packPosted(whole)
        : { text: JSON.stringify(whole), quotes: null };
      rows.push({
        id,
        stream,
        author,
        at,
        fact,
        quotes,
        previous,
        commit,
        machine,
        untrusted,
        lost,
      });
      if (commit !== null) previous = id;
    }
  }

  /** A read that sees what the transaction has appended. */
  const flushed =
    <Args extends unknown[], Result>(read: (...args: Args) => Result) =>
    (...args: Args): Result => {
      buffer.flush();
      return read(...args);
    };
  const unpacked = (rows: Row[]): LoggedEvent[] =>
    rows.map(({ fact, quotes, ...row }) => ({
      ...row,
      fact: messages.unpack(fact, quotes, "fact"),
    }));

  const newest = lazily(() =>
    db
      .select({ seq: max(events.seq) })
      .from(events)
      .prepare(),
  );
  const later = reader(db, () =>
    db
      .select()
      .from(events)
      .where(and(gt(events.seq, param("seq")), eq(events.lost, false)))
      .orderBy(events.seq),
  );
  const select = (where: SQL | undefined) =>
    db.select().from(events).where(where).orderBy(events.seq);
  const end = flushed(() => newest().get()?.seq ?? 0);
  const milestones = lazily(() => {
    const { seq, id, stream, at, commit, machine, fact, lost } = events;
    const type = sql<Milestone["type"]>`${fact} ->> '$.type'`;
    const asksOpener = sql`${fact} ->> '$.message.kind' = 'escalation' AND ${fact} ->> '$.message.thread' = ${stream}`;
    const isMilestone = sql`(${type} IN ${[...MILESTONES]} OR (${asksOpener}))`;
    return db
      .select({ seq, id, stream, at, commit, machine, type })
      .from(events)
      .where(and(gt(seq, param("after")), lte(seq, param("upTo")), eq(lost, false), isMilestone))
      .orderBy(seq)
      .prepare();
  });
  const firstSeq = (where: SQL | undefined, order: SQL = sql`${events.seq}`) =>
    db.select({ seq: events.seq }).from(events).where(where).orderBy(order).limit(1).get()?.seq;

  return {
    /** Appends the events of one decision. */
    append: (decided: readonly Event[], provenance: Provenance = {}): void =>
      buffer.add([decided, provenance]),

    /** A position after every event so far. */
    end,
    positionOf: flushed((id: string) => firstSeq(eq(events.id, id))),
    /** The position before all that was written here since the instant. It reads the log from its end. */
    positionAt: flushed(
      (instant: number) =>
        firstSeq(and(lt(events.at, instant), isNull(events.machine)), desc(events.seq)) ?? 0,
    ),
    /** The position of the last event that was decided with this one. */
    endOfCommit: flushed(({ seq, commit }: Pick<Row, "seq" | "commit">) => {
      if (commit === null) return seq;
      const isOther = or(isNull(events.commit), ne(events.commit, commit));
      return (firstSeq(and(gt(events.seq, seq), isOther)) ?? end() + 1) - 1;
    }),
    /** The milestones in one page of the log, and the position at which that page ends. */
    milestones(after: number): { found: Milestone[]; upTo: number } {
      const upTo = Math.max(after, Math.min(end(), after + MILESTONE_PAGE));
      return { found: upTo > after ? milestones().all({ after, upTo }) : [], upTo };
    },
    /** The streams that have had an event since the instant. It reads the log from its end. */
    streamsSince: flushed((instant: number) => {
      const before = db
        .select()
        .from(events)
        .where(lt(events.at, instant))
        .orderBy(desc(events.seq))
        .limit(1)
        .get();
      const rows = db
        .selectDistinct({ stream: events.stream })
        .from(events)
        .where(gt(events.seq, before?.seq ?? 0));
      return rows.all().map(({ stream }) => stream);
    }),

    after: flushed((seq: number) => unpacked(later.all({ seq }))),
    /** The next events up to a position, of one stream or of all. */
    page: flushed((after: number, upTo: number, limit: number, stream?: string) => {
      const isWithin = and(gt(events.seq, after), lte(events.seq, upTo), eq(events.lost, false));
      const isMeant = stream === undefined ? undefined : eq(events.stream, stream);
      return unpacked(select(and(isWithin, isMeant)).limit(limit).all());
    }),
    /** When the event was written. */
    timeOf: flushed(
      (id: string) => db.select({ at: events.at }).from(events).where(eq(events.id, id)).get()?.at,
    ),
    has: flushed(
      (id: string) => !!db.select({ id: events.id }).from(events).where(eq(events.id, id)).get(),
    ),
    read: flushed((stream: string) =>
      unpacked(select(and(eq(events.stream, stream), eq(events.lost, false))).all()),
    ),
    between: flushed((stream: string, after: number, upTo: number) => {
      const isWithin = and(gt(events.seq, after), lte(events.seq, upTo));
      return unpacked(
        select(and(eq(events.stream, stream), isWithin, eq(events.lost, false))).all(),
      );
    }),
    withLost: flushed((stream: string) => unpacked(select(eq(events.stream, stream)).all())),
    writtenHere: flushed((after: number, limit: number) =>
      unpacked(
        select(and(gt(events.seq, after), isNull(events.machine)))
          .limit(limit)
          .all(),
      ),
    ),
    streamsWithLost: flushed((machine: string) => {
      const lost = and(eq(events.machine, machine), eq(events.lost, true));
      const rows = db.selectDistinct({ stream: events.stream }).from(events).where(lost).all();
      return rows.map(({ stream }) => stream);
    }),
    setLost: flushed((id: string, lost: boolean) => {
      db.update(events).set({ lost }).where(eq(events.id, id)).run();
    }),
  };
}

const isPosting = (fact: { type: string }): fact is Extract<Fact, { type: "message-posted" }> =>
  fact.type === "message-posted";
