import { and, count, desc, eq, gt, lt, lte, max, sql } from "drizzle-orm";
import type { Messages } from "../log/messages.js";
import { type Database, inserter, lazily, param, params, reader } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { transcripts } from "./schema.js";

export interface TranscriptRow<Entry> {
  seq: number;
  operation: string;
  session: string;
  at: number;
  entry: Entry;
}

type NewRow<Entry> = Omit<TranscriptRow<Entry>, "seq"> & { quoted?: readonly string[] };
type Sent = { session: string; message: string };

/** `readEntry` brings what was stored, perhaps by an earlier release, into today's shape. */
export function transcriptTable<Entry>(
  db: Database,
  transactions: Transactions,
  messages: Messages,
  readEntry: (stored: unknown) => Entry,
) {
  const insert = inserter(db, () =>
    db.insert(transcripts).values(params("operation", "session", "at", "entry", "quotes")),
  );
  const buffer = transactions.buffer<NewRow<Entry> | Sent>((items) => {
    const sent = new Map<string, string[]>();
    for (const item of items) {
      if ("message" in item)
        sent.set(item.session, [...(sent.get(item.session) ?? []), item.message]);
    }
    const rows: (typeof transcripts.$inferInsert)[] = [];
    for (const item of items) {
      if ("message" in item) continue;
      const { operation, session, at, quoted = sent.get(session) ?? [] } = item;
      const { text: entry, quotes } = messages.pack(item.entry, quoted);
      rows.push({ operation, session, at, entry, quotes });
    }
    insert(rows);
  });

  function unpacked(row: typeof transcripts.$inferSelect): TranscriptRow<Entry> {
    const { seq, operation, session, at, entry, quotes } = row;
    const stored = messages.unpack(entry, quotes, "entry");
    return { seq, operation, session, at, entry: readEntry(stored) };
  }

  /** Reads the rows after a position. */
  function later(column?: typeof transcripts.session | typeof transcripts.operation) {
    const where = and(column && eq(column, param("id")), gt(transcripts.seq, param("after")));
    const select = reader(db, () =>
      db.select().from(transcripts).where(where).orderBy(transcripts.seq),
    );
    return (id: string, after = 0): TranscriptRow<Entry>[] => {
      buffer.flush();
      return select.all({ id, after }).map(unpacked);
    };
  }

  const ofAll = later();
  const previous = reader(db, () =>
    db
      .select()
      .from(transcripts)
      .where(and(eq(transcripts.session, param("session")), lt(transcripts.seq, param("seq"))))
      .orderBy(desc(transcripts.seq)),
  );
  const newest = lazily(() =>
    db
      .select({ seq: max(transcripts.seq) })
      .from(transcripts)
      .prepare(),
  );

  return {
    /** `quoted` names the messages whose bodies the entry holds. */
    append: (row: NewRow<Entry>): void => buffer.add(row),
    /**
     * Notes that a session sent a message, since its transcript entry for that call may quote the body in this commit.
     */
    noteSent: (session: string, message: string): void => buffer.add({ session, message }),

    after: (seq: number) => ofAll("", seq),
    ofSession: later(transcripts.session),
    ofOperation: later(transcripts.operation),

    /** The next rows up to a position, of one operation or of all. */
    page(after: number, upTo: number, limit: number, operation?: string): TranscriptRow<Entry>[] {
      buffer.flush();
      const isMeant = operation === undefined ? undefined : eq(transcripts.operation, operation);
      const where = and(gt(transcripts.seq, after), lte(transcripts.seq, upTo), isMeant);
      return db
        .select()
        .from(transcripts)
        .where(where)
        .orderBy(transcripts.seq)
        .limit(limit)
        .all()
        .map(unpacked);
    },

    /** A session's entries from its end, each fetched when it is asked for. */
    *newestFirst(session: string): Generator<TranscriptRow<Entry>> {
      buffer.flush();
      const before = (seq: number) => previous.get({ session, seq });
      for (let row = before(Number.MAX_SAFE_INTEGER); row; row = before(row.seq))
        yield unpacked(row);
    },

    /** How much each session of the operation has stored. */
    sizes(operation: string): { session: string; entries: number; bytes: number }[] {
      buffer.flush();
      const bytes = sql<number>`sum(octet_length(${transcripts.entry}))`;
      return db
        .select({ session: transcripts.session, entries: count(), bytes })
        .from(transcripts)
        .where(eq(transcripts.operation, operation))
        .groupBy(transcripts.session)
        .all();
    },

    /**
     * Replaces all of a session's entries with one. It keeps the last entry's position, so no position that a
     * reader has passed is used again. Call it inside `write`.
     */
    replaceAll(session: string, entry: Entry, quoted: readonly string[]): void {
      buffer.flush();
      const last = previous.get({ session, seq: Number.MAX_SAFE_INTEGER });
      if (!last) return;
      const { text, quotes } = messages.pack(entry, quoted);
      db.delete(transcripts).where(eq(transcripts.session, session)).run();
      db.insert(transcripts)
        .values({ ...last, entry: text, quotes })
        .run();
    },

    /** When any session of the operation last wrote. */
    lastWrite(operation: string): number | undefined {
      buffer.flush();
      const latest = db.select({ at: max(transcripts.at) }).from(transcripts);
      return latest.where(eq(transcripts.operation, operation)).get()?.at ?? undefined;
    },

    /** A position after every entry so far. */
    end(): number {
      buffer.flush();
      return newest().get()?.seq ?? 0;
    },
  };
}
