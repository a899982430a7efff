import type { Database } from "./statements.js";

export type Transactions = ReturnType<typeof transactionsOn>;

/** Changes to some tables that wait in memory for the end of the transaction. */
export interface WriteBuffer<Item> {
  add(item: Item): void;
  /** Writes what is waiting. Whoever reads those tables calls this first. */
  flush(): void;
}

interface Waiting {
  items: unknown[];
  /** How many of the items have been written. */
  written: number;
  flush(): void;
  onUndo(): void;
}

/** A connection's transactions, which may be nested, and what is kept in memory for the length of one. */
export function transactionsOn({ $client: sqlite }: Database) {
  const buffers: Waiting[] = [];
  const allNotes: Map<string, unknown>[] = [];
  const undoListeners: (() => void)[] = [];
  let depth = 0;

  function flush(): void {
    for (const buffer of buffers) buffer.flush();
  }

  const transaction = sqlite.transaction((work: () => unknown) => {
    const result = work();
    if (depth === 1) flush();
    return result;
  });

  function run<T>(mode: "immediate" | "deferred", work: () => T): T {
    const marks = buffers.map((it) => ({ it, length: it.items.length, written: it.written }));
    depth += 1;
    try {
      return transaction[mode](work) as T;
    } catch (error) {
      // Earlier items that this work flushed were rolled back with it, so they count as unwritten again.
      for (const { it, length, written } of marks) {
        if (it.items.length > length) it.onUndo();
        it.items.length = length;
        it.written = written;
      }
      for (const listener of undoListeners) listener();
      forgetNotes();
      throw error;
    } finally {
      depth -= 1;
      if (depth === 0) forget();
    }
  }

  function forgetNotes(): void {
    for (const notes of allNotes) if (notes.size > 0) notes.clear();
  }

  function forget(): void {
    forgetNotes();
    for (const buffer of buffers) {
      buffer.items.length = 0;
      buffer.written = 0;
    }
  }

  return {
    write: <T>(work: () => T): T => run("immediate", work),
    read: <T>(work: () => T): T => run("deferred", work),
    isOpen: (): boolean => depth > 0 && sqlite.inTransaction,
    flush,

    /** `write` gets all the items of a commit together, so that it can write each row once. */
    buffer<Item>(write: (items: Item[]) => void, onUndo = () => {}): WriteBuffer<Item> {
      const items: Item[] = [];
      const waiting: Waiting = {
        items,
        written: 0,
        onUndo,
        flush() {
          if (waiting.written === items.length) return;
          write(items.slice(waiting.written));
          waiting.written = items.length;
        },
      };
      buffers.push(waiting);
      const add = (item: Item) => {
        if (depth > 0) items.push(item);
        else run("immediate", () => items.push(item));
      };
      return { add, flush: waiting.flush };
    },

    /** Calls the listener on any rollback, for caches that outlive a transaction and must drop what was rolled back. */
    onUndo: (listener: () => void): void => void undoListeners.push(listener),

    /**
     * A cache for one transaction, which is safe because no other process can change what a transaction sees.
     * It is cleared when the transaction ends or anything is rolled back.
     */
    notes<Value>() {
      const notes = new Map<string, Value>();
      allNotes.push(notes);
      return {
        set(key: string, value: Value): void {
          if (depth > 0) notes.set(key, value);
        },
        /** What the transaction has noted under the key, or else what `read` gives, which is then noted. */
        once<T extends Value>(key: string, read: (key: string) => T): T {
          const noted = notes.get(key);
          if (noted !== undefined || notes.has(key)) return noted as T;
          const value = read(key);
          if (depth > 0) notes.set(key, value);
          return value;
        },
      };
    },
    forgetNotes,
  };
}
