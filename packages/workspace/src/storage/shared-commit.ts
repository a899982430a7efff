import { isBusy } from "@troupe/store";

const LOCKED_RETRY_MS = 20;

interface Transactional {
  write<T>(work: () => T): T;
  inTransaction(): boolean;
}

interface Writable<Store> {
  write<T>(work: (store: Store) => T): T;
  events: { emit(event: "committing"): unknown };
  /** Whether work is kept while the database is locked, however long that lasts. */
  outwaitsLocks: boolean;
  withoutWaiting(work: () => void): void;
}

interface Waiting<Store> {
  work(store: Store): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Collects the work of one turn of the event loop, and does it in one transaction, in order. */
export class SharedCommit<Store extends Transactional> {
  #batch: Waiting<Store>[] = [];
  #isCommitting = false;

  constructor(readonly storage: Writable<Store>) {}

  add<T>(work: (store: Store) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#batch.push({ work, resolve, reject }) > 1) return;
      setImmediate(() => this.#commitWhenFree(this.#batch));
    });
  }

  #commitWhenFree(batch: Waiting<Store>[]): void {
    if (batch !== this.#batch) return;
    try {
      if (this.storage.outwaitsLocks) this.storage.withoutWaiting(() => this.commit());
      else this.commit();
    } catch {
      // The callers have been rejected, unless the database was locked and the batch is kept for a retry.
      if (batch === this.#batch) setTimeout(() => this.#commitWhenFree(batch), LOCKED_RETRY_MS);
    }
  }

  /** Throws if the transaction as a whole fails. */
  commit(): void {
    const batch = this.#batch;
    if (batch.length === 0 || this.#isCommitting) return;
    this.#isCommitting = true;
    let hasBegun = false;
    try {
      const answers = this.storage.write((store) => {
        hasBegun = true;
        const answers: (() => void)[] = [];
        const doRest = () => {
          while (answers.length < batch.length) {
            answers.push(attempt(store, batch[answers.length] as Waiting<Store>));
          }
        };
        doRest();
        this.storage.events.emit("committing");
        doRest();
        return answers;
      });
      this.#batch = [];
      for (const answer of answers) answer();
    } catch (error) {
      if (!hasBegun && isBusy(error) && this.storage.outwaitsLocks) throw error;
      this.#batch = [];
      for (const { reject } of batch) reject(error);
      throw error;
    } finally {
      this.#isCommitting = false;
    }
  }
}

/** Does the work, and returns a function that settles its caller's promise after the commit. */
function attempt<Store extends Transactional>(
  store: Store,
  { work, resolve, reject }: Waiting<Store>,
): () => void {
  try {
    const result = store.write(() => work(store));
    return () => resolve(result);
  } catch (error) {
    // At some failures, such as a full disk, SQLite undoes the whole transaction.
    if (!store.inTransaction()) throw error;
    return () => reject(error);
  }
}
