import {
  type Operation,
  RecordMap,
  type Session,
  type State,
  type Thread,
} from "@troupe/coordinator";
import { and, desc, eq, lt } from "drizzle-orm";
import {
  type Database,
  excluded,
  inserter,
  param,
  params,
  reader,
  writer,
} from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { hasRefs, type Refs } from "./refs.js";
import { operations, type PartTable, sessions, threads } from "./schema.js";

/** How many operations' states a process keeps, so that the host does not read one for each command. */
const REMEMBERED = 256;

/** Only the records that a decision changed. Buffering whole states would keep them all in memory until the commit. */
interface Saved {
  before: Operation | undefined;
  after: Operation;
  version: string;
  threads: Thread[];
  sessions: Session[];
}

export type Operations = ReturnType<typeof operationTables>;

/** The state of each operation, a row for each record. */
export function operationTables(db: Database, transactions: Transactions) {
  const threadRows = parts(db, threads);
  const sessionRows = parts(db, sessions);
  const remembered = new Map<string, { version: string; state: State }>();
  const select = reader(db, () =>
    db
      .select()
      .from(operations)
      .where(eq(operations.id, param("id"))),
  );
  const selectVersion = reader(db, () =>
    db
      .select({ version: operations.version })
      .from(operations)
      .where(eq(operations.id, param("id"))),
  );
  const upsert = writer(db, () =>
    db
      .insert(operations)
      .values(params("id", "version", "open", "record"))
      .onConflictDoUpdate({
        target: operations.id,
        set: {
          version: excluded("newest_event"),
          open: excluded("open"),
          record: excluded("record"),
        },
      }),
  );
  // These updates leave `open` out, because setting it, even to the same value, rewrites a page of its index.
  const update = (columns: object) =>
    writer(db, () =>
      db
        .update(operations)
        .set(columns)
        .where(eq(operations.id, param("id"))),
    );
  const setVersion = update(params("version"));
  const setRecord = update(params("version", "record"));

  /** However many decisions a commit holds, it writes only how each operation differs in the end. */
  const buffer = transactions.buffer<Saved>((decisions) => {
    const net = new Map<string, Pick<Saved, "before" | "after" | "version">>();
    for (const saved of decisions) {
      const { after, version } = saved;
      net.set(after.id, { before: (net.get(after.id) ?? saved).before, after, version });
    }
    for (const { before, after, version } of net.values()) {
      const { id, open } = after;
      if (before === after) setVersion({ id, version });
      else if (before?.open === open) setRecord({ id, version, record: after });
      else upsert({ id, version, open, record: after });
    }
    threadRows.save(decisions, ({ threads }) => threads);
    sessionRows.save(decisions, ({ sessions }) => sessions);
  });

  const versions = transactions.notes<string | undefined>();
  function storedVersion(id: string): string | undefined {
    buffer.flush();
    return selectVersion.get({ id })?.version;
  }
  const versionOf = (id: string) => versions.once(id, storedVersion);

  /** A record never moves to another operation, so the buffer is flushed only if the record is not found. */
  const operationOf = (rows: { operationOf(id: string): string | undefined }) => (id: string) => {
    const stored = rows.operationOf(id);
    if (stored !== undefined) return stored;
    buffer.flush();
    return rows.operationOf(id);
  };

  function remember(version: string, state: State): State {
    remembered.delete(state.operation.id);
    remembered.set(state.operation.id, { version, state });
    const [oldest] = remembered.keys();
    if (oldest !== undefined && remembered.size > REMEMBERED) remembered.delete(oldest);
    return state;
  }

  function read(id: string): State {
    buffer.flush();
    const row = select.get({ id });
    if (!row) throw new Error(`Operation ${id} is not stored`);
    const state = {
      operation: row.record,
      threads: threadRows.of(id),
      sessions: sessionRows.of(id),
    };
    return remember(row.version, state);
  }

  /** The same object is returned for as long as the operation is unchanged. */
  function load(id: string): State {
    const known = remembered.get(id);
    return known && known.version === versionOf(id)
      ? known.state
      : transactions.read(() => read(id));
  }

  /** The operations whose cached state has been checked against the database in this turn of the event loop. */
  const compared = new Set<string>();
  transactions.onUndo(() => compared.clear());

  return {
    load,
    /**
     * Like `load`, but it looks for another process's change only once in each turn of the event loop. That is
     * enough to see what a child process or a socket has reported.
     */
    recent(id: string): State {
      if (transactions.isOpen()) return load(id);
      const state = (compared.has(id) && remembered.get(id)?.state) || load(id);
      if (compared.size === 0) process.nextTick(() => compared.clear());
      compared.add(id);
      return state;
    },
    /** The state as this process last saw it, which saves a query. Another process may have changed it since. */
    lastSeen: (id: string): State => remembered.get(id)?.state ?? transactions.read(() => read(id)),
    /** The id of its newest event. */
    versionOf,
    flush: buffer.flush,

    save(before: State | undefined, after: State, version: string): void {
      buffer.add({
        before: before?.operation,
        after: after.operation,
        version,
        threads: after.threads.changedSince(before?.threads),
        sessions: after.sessions.changedSince(before?.sessions),
      });
      versions.set(after.operation.id, version);
      remember(version, after);
    },

    /** Deletes the threads and sessions that exist only in the losing history of a fork. */
    dropLost(lost: State, winning: State): void {
      buffer.flush();
      threadRows.remove(lost.threads.keys().filter((id) => !winning.threads.has(id)));
      sessionRows.remove(lost.sessions.keys().filter((id) => !winning.sessions.has(id)));
    },
    /** Oldest first. A limit keeps the newest, of those that come before `before`. */
    ids(
      which: "open" | "all",
      limit = Number.MAX_SAFE_INTEGER,
      before?: string,
      refs?: Refs,
    ): string[] {
      buffer.flush();
      const place = (id: string) => select.get({ id })?.seq ?? 0;
      const rows = db
        .select({ id: operations.id })
        .from(operations)
        .where(
          and(
            which === "open" ? eq(operations.open, true) : undefined,
            before === undefined ? undefined : lt(operations.seq, place(before)),
            hasRefs(db, operations.id, refs),
          ),
        )
        .orderBy(desc(operations.seq))
        .limit(limit);
      return rows
        .all()
        .map(({ id }) => id)
        .reverse();
    },
    ofThread: operationOf(threadRows),
    ofSession: operationOf(sessionRows),
    newestThreads(refs?: Refs) {
      buffer.flush();
      return threadRows.newestFirst(refs);
    },
  };
}

const PAGE = 500;

function parts<T extends { id: string }>(db: Database, table: PartTable<T>) {
  const byOperation = reader(db, () =>
    db
      .select({ record: table.record })
      .from(table)
      .where(eq(table.operation, param("operation")))
      .orderBy(table.seq),
  );
  const byId = reader(db, () =>
    db
      .select({ operation: table.operation })
      .from(table)
      .where(eq(table.id, param("id"))),
  );
  const upsert = inserter(db, () =>
    db
      .insert(table)
      .values(params("id", "operation", "record"))
      .onConflictDoUpdate({ target: table.id, set: { record: excluded("record") } }),
  );
  return {
    of(operation: string): RecordMap<T> {
      const rows = byOperation.all({ operation });
      return RecordMap.of(rows.map(({ record }) => record as T));
    },
    operationOf: (id: string): string | undefined => byId.get({ id })?.operation,
    *newestFirst(refs?: Refs): Generator<{ id: string; operation: string }> {
      for (let before = Number.MAX_SAFE_INTEGER; ; ) {
        const rows = db
          .select({ seq: table.seq, id: table.id, operation: table.operation })
          .from(table)
          .where(and(lt(table.seq, before), hasRefs(db, table.operation, refs)))
          .orderBy(desc(table.seq))
          .limit(PAGE)
          .all();
        yield* rows;
        const last = rows.at(-1);
        if (!last) return;
        before = last.seq;
      }
    },
    remove(ids: string[]): void {
      for (const id of ids) db.delete(table).where(eq(table.id, id)).run();
    },
    /** Writes the newest form of each record, in the order in which they first changed. */
    save(decisions: readonly Saved[], recordsOf: (saved: Saved) => readonly T[]) {
      const rows = new Map<string, { id: string; operation: string; record: T }>();
      for (const saved of decisions) {
        for (const record of recordsOf(saved))
          rows.set(record.id, { id: record.id, operation: saved.after.id, record });
      }
      upsert([...rows.values()]);
    },
  };
}
