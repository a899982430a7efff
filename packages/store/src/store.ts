import type { Effect, Fact, State } from "@troupe/coordinator";
import { openDatabase } from "./database.js";
import { blobTable, lastRunTable } from "./frozen.js";
import { type Event, eventLog } from "./log.js";
import { messageTable } from "./messages.js";
import { operationTables } from "./operations.js";
import { outboxTable } from "./outbox.js";
import { processGroupTable, specTable, transcriptTable } from "./sessions.js";

export interface Change {
  before: State | undefined;
  after: State;
  events: Event<Fact>[];
  effects: Effect[];
}

export type Store<Spec, Entry> = ReturnType<typeof openStore<Spec, Entry>>;

/** The workspace's database. A session's spec and its transcript's entries are kept, not understood. */
export function openStore<Spec, Entry>(file: string) {
  const db = openDatabase(file);
  const sqlite = db.$client;
  const transaction = sqlite.transaction((work: () => unknown) => work());
  const log = eventLog(db);
  const operations = operationTables(db);
  const messages = messageTable(db);
  const lastRuns = lastRunTable(db);
  const outbox = outboxTable(db);

  return {
    log,
    operations,
    messages,
    lastRuns,
    outbox,
    blobs: blobTable(db),
    specs: specTable<Spec>(db),
    transcripts: transcriptTable<Entry>(db),
    processGroups: processGroupTable(db),

    /** Runs the work under the write lock: all of it is stored, or none. It may be nested. */
    write: <T>(work: () => T): T => transaction.immediate(work) as T,
    /** Runs the work on one consistent view of the database. */
    read: <T>(work: () => T): T => transaction.deferred(work) as T,

    /** Appends the events, updates the tables and queues the effects. Call it inside `write`. */
    commit({ before, after, events, effects }: Change): void {
      const newest = events.at(-1);
      if (!newest) return;
      for (const event of events) {
        const { fact, at } = event;
        log.append(event);
        if (fact.type === "message-posted") messages.add({ ...fact.message, at });
        if (fact.type === "session-opened") lastRuns.set(fact.persona, fact.declaration);
      }
      operations.save(before, after, newest.id);
      outbox.set(after.operation.id, effects);
    },

    close: (): void => void sqlite.close(),
  };
}
