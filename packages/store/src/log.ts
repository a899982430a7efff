import { and, eq, gt, isNull, max, type SQL } from "drizzle-orm";
import type { Database } from "./database.js";
import { lazily, param, params, reader, writer } from "./prepared.js";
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

export type LoggedEvent = typeof events.$inferSelect;

/** Where an event stands among those of all machines. */
type Provenance = Pick<LoggedEvent, "previous" | "commit" | "machine" | "untrusted" | "lost">;

const WRITTEN_HERE: Provenance = {
  previous: null,
  commit: null,
  machine: null,
  untrusted: false,
  lost: false,
};

export function eventLog(db: Database) {
  const insert = writer(db, () =>
    db.insert(events).values({
      ...params("id", "stream", "author", "at", "fact"),
      ...params("previous", "commit", "machine", "untrusted", "lost"),
      format: FORMAT,
    }),
  );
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
  return {
    /** A position after every event so far. */
    end: (): number => newest().get()?.seq ?? 0,
    after: (seq: number): LoggedEvent[] => later.all({ seq }),
    append(event: Event & Partial<Provenance>): void {
      insert({ ...WRITTEN_HERE, ...event });
    },
    /** Appends the events of one decision, each naming the one before it. */
    appendCommit(commit: Event[], provenance: Partial<Provenance>): void {
      let previous = provenance.previous ?? null;
      const { machine, untrusted, lost } = { ...WRITTEN_HERE, ...provenance };
      const first = commit[0]?.id;
      for (const { id, stream, author, at, fact } of commit) {
        insert({ id, stream, author, at, fact, previous, commit: first, machine, untrusted, lost });
        previous = id;
      }
    },
    writtenHere: (after: number, limit: number): LoggedEvent[] =>
      select(and(gt(events.seq, after), isNull(events.machine)))
        .limit(limit)
        .all(),
    withLost: (stream: string): LoggedEvent[] => select(eq(events.stream, stream)).all(),
    streamsWithLost(machine: string): string[] {
      const lost = and(eq(events.machine, machine), eq(events.lost, true));
      const rows = db.selectDistinct({ stream: events.stream }).from(events).where(lost).all();
      return rows.map(({ stream }) => stream);
    },
    setLost(id: string, lost: boolean): void {
      db.update(events).set({ lost }).where(eq(events.id, id)).run();
    },
    has(id: string): boolean {
      return db.select({ id: events.id }).from(events).where(eq(events.id, id)).get() !== undefined;
    },
    read(stream: string): LoggedEvent[] {
      return select(and(eq(events.stream, stream), eq(events.lost, false))).all();
    },
  };
}
