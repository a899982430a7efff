import { copyDatabase } from "./backup.js";
import { chatTables } from "./chat.js";
import { type Database, openDatabase } from "./database.js";
import { editedTables } from "./edits/edits.js";
import { blobTable } from "./frozen.js";
import { eventLog } from "./log.js";
import { processGroupTable } from "./process-groups.js";
import { specTable } from "./specs.js";
import { transactionsOn } from "./transactions.js";
import { transcriptTable } from "./transcripts.js";
import { trustTable } from "./trust/trust.js";
import { workflowTables } from "./workflows/tables.js";

export type Store<Spec, Entry> = ReturnType<typeof storeOn<Spec, Entry>>;

/** The workspace's database. A session's spec and its transcript's entries are kept, not understood. */
export function openStore<Spec, Entry>(file: string): Store<Spec, Entry> {
  return storeOn(openDatabase(file));
}

/** The same, on a connection that is open already. */
export function storeOn<Spec, Entry>(db: Database) {
  const sqlite = db.$client;
  const transactions = transactionsOn(db);
  const log = eventLog(db);

  return {
    log,
    ...chatTables(db, log, transactions),
    ...editedTables(db, log),
    ...workflowTables(db),
    blobs: blobTable(db),
    trust: trustTable(db),
    specs: specTable<Spec>(db),
    transcripts: transcriptTable<Entry>(db),
    processGroups: processGroupTable(db),

    /** Runs the work under the write lock: all of it is stored, or none. It may be nested. */
    write: transactions.write,
    isWriting: (): boolean => sqlite.inTransaction,
    /** Runs the work on one consistent view of the database. */
    read: transactions.read,

    copyTo: (file: string): Promise<void> => copyDatabase(db, file),
    close: (): void => void sqlite.close(),
  };
}
