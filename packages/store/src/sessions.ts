import { and, desc, eq, gt, lt, max } from "drizzle-orm";
import type { Database } from "./database.js";
import { excluded, lazily, param, params } from "./prepared.js";
import { processGroups, specs, transcripts } from "./schema.js";

/** What each session was started with, and the token that proves its identity. */
export function specTable<Spec>(db: Database) {
  const by = (column: typeof specs.session | typeof specs.token) =>
    lazily(() =>
      db
        .select()
        .from(specs)
        .where(eq(column, param("value")))
        .prepare(),
    );
  const bySession = by(specs.session);
  const byToken = by(specs.token);
  const insert = lazily(() =>
    db
      .insert(specs)
      .values(params("session", "token", "spec"))
      .prepare(),
  );
  return {
    add(session: string, token: string, spec: Spec): void {
      insert().run({ session, token, spec });
    },
    replace(session: string, spec: Spec): void {
      db.update(specs).set({ spec }).where(eq(specs.session, session)).run();
    },
    get: (session: string) =>
      bySession().get({ value: session }) as { token: string; spec: Spec } | undefined,
    sessionOf: (token: string): string | undefined => byToken().get({ value: token })?.session,
  };
}

export interface TranscriptRow<Entry> {
  seq: number;
  operation: string;
  session: string;
  at: number;
  entry: Entry;
}

export function transcriptTable<Entry>(db: Database) {
  const insert = lazily(() =>
    db
      .insert(transcripts)
      .values(params("operation", "session", "at", "entry"))
      .prepare(),
  );
  const reader = (column: typeof transcripts.session | typeof transcripts.operation) => {
    const select = lazily(() =>
      db
        .select()
        .from(transcripts)
        .where(and(eq(column, param("id")), gt(transcripts.seq, param("after"))))
        .orderBy(transcripts.seq)
        .prepare(),
    );
    return (id: string, after = 0) => select().all({ id, after }) as TranscriptRow<Entry>[];
  };
  const later = lazily(() =>
    db
      .select()
      .from(transcripts)
      .where(gt(transcripts.seq, param("seq")))
      .orderBy(transcripts.seq)
      .prepare(),
  );
  const previous = lazily(() =>
    db
      .select()
      .from(transcripts)
      .where(and(eq(transcripts.session, param("session")), lt(transcripts.seq, param("seq"))))
      .orderBy(desc(transcripts.seq))
      .prepare(),
  );
  const newest = lazily(() =>
    db
      .select({ seq: max(transcripts.seq) })
      .from(transcripts)
      .prepare(),
  );
  return {
    after: (seq: number) => later().all({ seq }) as TranscriptRow<Entry>[],
    append(operation: string, session: string, entry: Entry, at: number): void {
      insert().run({ operation, session, at, entry });
    },
    ofSession: reader(transcripts.session),
    /** A session's entries from its end, each fetched when it is asked for. */
    *newestFirst(session: string): Generator<TranscriptRow<Entry>> {
      const before = (seq: number) => previous().get({ session, seq });
      for (let row = before(Number.MAX_SAFE_INTEGER); row; row = before(row.seq)) {
        yield row as TranscriptRow<Entry>;
      }
    },
    ofOperation: reader(transcripts.operation),
    /** When any session of the operation last wrote. */
    lastWrite: (operation: string): number | undefined =>
      db
        .select({ at: max(transcripts.at) })
        .from(transcripts)
        .where(eq(transcripts.operation, operation))
        .get()?.at ?? undefined,
    /** A position after every entry so far. */
    end: (): number => newest().get()?.seq ?? 0,
  };
}

export function processGroupTable(db: Database) {
  type Group = typeof processGroups.$inferSelect;
  const all = lazily(() => db.select().from(processGroups).prepare());
  return {
    all: (): Group[] => all().all(),
    add(group: Group): void {
      db.insert(processGroups)
        .values(group)
        .onConflictDoUpdate({ target: processGroups.pid, set: { identity: excluded("identity") } })
        .run();
    },
    remove({ pid, identity }: Group): void {
      db.delete(processGroups)
        .where(and(eq(processGroups.pid, pid), eq(processGroups.identity, identity)))
        .run();
    },
  };
}
