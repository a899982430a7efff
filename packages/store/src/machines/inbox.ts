import { and, between, count, eq, lte } from "drizzle-orm";
import type { Database } from "../sqlite/statements.js";
import { frames, parked, sources } from "./schema.js";

export type StoredFrame = typeof frames.$inferSelect;
export type Parked = Omit<typeof parked.$inferSelect, "seq">;

/** Puts each copy's frames back in its own order, and drops those that come twice. */
export function frameTable(db: Database) {
  const taken = (source: string): number =>
    db.select().from(sources).where(eq(sources.id, source)).get()?.taken ?? 0;
  return {
    taken,
    add(frame: StoredFrame): void {
      if (frame.number <= taken(frame.source)) return;
      db.insert(frames).values(frame).onConflictDoNothing().run();
    },
    sources: (): { source: string; machine: string }[] =>
      db.selectDistinct({ source: frames.source, machine: frames.machine }).from(frames).all(),
    get: (source: string, number: number): StoredFrame | undefined =>
      db
        .select()
        .from(frames)
        .where(and(eq(frames.source, source), eq(frames.number, number)))
        .get(),
    /** The numbers of a source's waiting frames, in order. */
    waiting(source: string): number[] {
      const rows = db
        .select({ number: frames.number })
        .from(frames)
        .where(eq(frames.source, source));
      return rows
        .orderBy(frames.number)
        .all()
        .map(({ number }) => number);
    },
    takeUpTo(source: string, number: number): void {
      const row = { id: source, taken: number };
      db.insert(sources).values(row).onConflictDoUpdate({ target: sources.id, set: row }).run();
      db.delete(frames)
        .where(and(eq(frames.source, source), lte(frames.number, number)))
        .run();
    },
  };
}

export function parkedTable(db: Database) {
  const startingWith = (prefix: string) => between(parked.awaits, prefix, `${prefix}~`);
  return {
    add: (row: Parked): void => void db.insert(parked).values(row).run(),
    /** Oldest first. */
    awaiting: (prefix: string): Parked[] =>
      db.select().from(parked).where(startingWith(prefix)).orderBy(parked.seq).all(),
    count: (prefix: string): number =>
      db.select({ n: count() }).from(parked).where(startingWith(prefix)).get()?.n ?? 0,
    release: (awaits: string): Parked[] =>
      db
        .delete(parked)
        .where(eq(parked.awaits, awaits))
        .returning()
        .all()
        .sort((a, b) => a.seq - b.seq),
  };
}
