import { eq, gt, max } from "drizzle-orm";
import type { Database } from "./database.js";
import { lazily, param, params } from "./prepared.js";
import { events } from "./schema.js";

/** The version of the facts' shapes, stored with every event. */
const FORMAT = 1;

export interface Event<Fact extends { type: string } = { type: string }> {
  /** Unique across machines. */
  id: string;
  stream: string;
  author: string;
  at: number;
  fact: Fact;
}

export function eventLog(db: Database) {
  const insert = lazily(() =>
    db
      .insert(events)
      .values({ ...params("id", "stream", "author", "at", "fact"), format: FORMAT })
      .prepare(),
  );
  const newest = lazily(() =>
    db
      .select({ seq: max(events.seq) })
      .from(events)
      .prepare(),
  );
  const later = lazily(() =>
    db
      .select()
      .from(events)
      .where(gt(events.seq, param("seq")))
      .orderBy(events.seq)
      .prepare(),
  );
  return {
    /** A position after every event so far. */
    end: (): number => newest().get()?.seq ?? 0,
    after: (seq: number): Event[] => later().all({ seq }),
    append(event: Event): void {
      insert().run({ ...event });
    },
    has(id: string): boolean {
      return db.select({ id: events.id }).from(events).where(eq(events.id, id)).get() !== undefined;
    },
    read(stream: string): (Event & { seq: number })[] {
      return db.select().from(events).where(eq(events.stream, stream)).orderBy(events.seq).all();
    },
  };
}
