import { and, desc, eq, gt, lt, max } from "drizzle-orm";
import type { Database } from "./database.js";
import { lazily, param, params, reader, writer } from "./prepared.js";
import { transcripts } from "./schema.js";

export interface TranscriptRow<Entry> {
  seq: number;
  operation: string;
  session: string;
  at: number;
  entry: Entry;
}

export function transcriptTable<Entry>(db: Database) {
  const insert = writer(db, () =>
    db.insert(transcripts).values(params("operation", "session", "at", "entry")),
  );
  const by = (column: typeof transcripts.session | typeof transcripts.operation) => {
    const select = reader(db, () =>
      db
        .select()
        .from(transcripts)
        .where(and(eq(column, param("id")), gt(transcripts.seq, param("after"))))
        .orderBy(transcripts.seq),
    );
    return (id: string, after = 0) => select.all({ id, after }) as TranscriptRow<Entry>[];
  };
  const later = reader(db, () =>
    db
      .select()
      .from(transcripts)
      .where(gt(transcripts.seq, param("seq")))
      .orderBy(transcripts.seq),
  );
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
    after: (seq: number) => later.all({ seq }) as TranscriptRow<Entry>[],
    append(operation: string, session: string, entry: Entry, at: number): void {
      insert({ operation, session, at, entry });
    },
    ofSession: by(transcripts.session),
    /** A session's entries from its end, each fetched when it is asked for. */
    *newestFirst(session: string): Generator<TranscriptRow<Entry>> {
      const before = (seq: number) => previous.get({ session, seq });
      for (let row = before(Number.MAX_SAFE_INTEGER); row; row = before(row.seq)) {
        yield row as TranscriptRow<Entry>;
      }
    },
    ofOperation: by(transcripts.operation),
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
