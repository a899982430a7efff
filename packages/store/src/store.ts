import type { BoardFact } from "@troupe/board";
import type { MemoryFact } from "@troupe/memory";
import { boardTables } from "./board/items.js";
import { copyDatabase, shrinkDatabase } from "./database.js";
import { blobTable } from "./log/blobs.js";
import { cursorTable } from "./log/cursors.js";
import type { Event } from "./log/log.js";
import { eventLog } from "./log/log.js";
import { messageTable } from "./log/messages.js";
import { outboxTable } from "./log/outbox.js";
import { receiptTable } from "./log/receipts.js";
import { syncTables } from "./machines/tables.js";
import { memoryTable } from "./memory/memories.js";
import { type OperationChange, saveOperation } from "./operation-changes.js";
import { leaseTable } from "./operations/leases.js";
import { operationTables } from "./operations/operations.js";
import { lastRunTable, missedTable } from "./operations/personas.js";
import { refTable } from "./operations/refs.js";
import { runTables } from "./runs/runs.js";
import { scheduleTables } from "./schedules/schedules.js";
import { deniedHostTable } from "./sessions/denied-hosts.js";
import { environmentTable } from "./sessions/environments.js";
import { homeTable } from "./sessions/home.js";
import { mediaTable } from "./sessions/media.js";
import { processGroupTable } from "./sessions/process-groups.js";
import { specTable, type WithPrompt } from "./sessions/specs.js";
import { transcriptTable } from "./sessions/transcripts.js";
import { spendingTables } from "./spending/spending.js";
import type { Database } from "./sqlite/statements.js";
import { transactionsOn } from "./sqlite/transactions.js";
import { trustTable } from "./trust/trust.js";
import { instanceTable } from "./workflows/tables.js";

export type StoreOf<Spec extends WithPrompt, Entry> = ReturnType<typeof storeOn<Spec, Entry>>;

/** A change to the board or the memories. Any machine may make one: they have no owner. */
export type Edit = Event<BoardFact | MemoryFact>;

/**
 * The workspace's database, on an open connection. It keeps a session's spec and its transcript's
 * entries, and does not look into them.
 */
export function storeOn<Spec extends WithPrompt, Entry>(
  db: Database,
  readEntry = (stored: unknown) => stored as Entry,
) {
  const transactions = transactionsOn(db);
  const messages = messageTable(db, transactions);
  const log = eventLog(db, transactions, messages);
  const operations = operationTables(db, transactions);
  const blobs = blobTable(db, transactions);
  const { board, project: projectItem } = boardTables(db);
  const { memories, project: projectMemory } = memoryTable(db);
  const tables = {
    log,
    messages,
    operations,
    blobs,
    board,
    memories,
    outbox: outboxTable(db, transactions),
    leases: leaseTable(db, operations),
    lastRuns: lastRunTable(db, transactions),
    missed: missedTable(db),
    refs: refTable(db),
    spending: spendingTables(db),
    sync: syncTables(db, transactions),
    trust: trustTable(db),
    instances: instanceTable(db),
    specs: specTable<Spec>(db, transactions, blobs),
    transcripts: transcriptTable(db, transactions, messages, readEntry),
    media: mediaTable(db),
    processGroups: processGroupTable(db),
    environments: environmentTable(db, transactions),
    home: homeTable(db),
    runs: runTables(db),
    schedules: scheduleTables(db),
    notifyCursors: cursorTable(db, log),
    deniedHosts: deniedHostTable(db),
    receipts: receiptTable(db),
  };

  /** The same edits give the same state in any order. */
  function saveEdit({ fact, ...edit }: Edit): void {
    if ("item" in fact) projectItem({ ...edit, fact });
    else projectMemory({ ...edit, fact });
  }

  return {
    ...tables,
    saveOperation: (change: OperationChange): void => saveOperation(tables, change),
    saveEdit,
    /** Logs and saves another machine's edit, or returns false if it is already logged. */
    applyEdit({ machine, ...edit }: Edit & { machine?: string }): boolean {
      if (log.has(edit.id)) return false;
      log.append([edit], { machine });
      saveEdit(edit);
      return true;
    },

    /** Runs the work under the write lock: all of it is stored, or none. It may be nested. */
    write: transactions.write,
    /** Runs the work on one consistent view of the database. */
    read: transactions.read,
    inTransaction: transactions.isOpen,
    /** Reads a value once for a whole transaction, which must not change it. */
    once: transactions.notes<unknown>().once,
    /** Writes the buffered rows now, so that a row which does not fit fails here and not at the commit. */
    flush: transactions.flush,
    copyTo: (file: string): Promise<void> => copyDatabase(db, file),
    shrink: (): void => shrinkDatabase(db),
    /** Sets how long the process blocks when another connection has the database locked. */
    setLockWait: (ms: number): void => void db.$client.exec(`PRAGMA busy_timeout = ${ms}`),
    close: (): void => void db.$client.close(),
  };
}
