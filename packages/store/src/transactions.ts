import type { Database } from "./database.js";

export type Transactions = ReturnType<typeof transactionsOn>;

/** A connection's transactions, which may be nested, and what stays true for the length of one. */
export function transactionsOn({ $client: sqlite }: Database) {
  const transaction = sqlite.transaction((work: () => unknown) => work());
  const notes = new Map<string, string>();
  let depth = 0;

  function run<T>(mode: "immediate" | "deferred", work: () => T): T {
    depth += 1;
    try {
      return transaction[mode](work) as T;
    } catch (error) {
      notes.clear();
      throw error;
    } finally {
      depth -= 1;
      if (depth === 0) notes.clear();
    }
  }

  return {
    write: <T>(work: () => T): T => run("immediate", work),
    read: <T>(work: () => T): T => run("deferred", work),
    /** No other process can change what a transaction sees. A note goes when it ends, or undoes anything. */
    note(key: string, value: string): void {
      if (depth > 0) notes.set(key, value);
    },
    noted: (key: string): string | undefined => (sqlite.inTransaction ? notes.get(key) : undefined),
  };
}
