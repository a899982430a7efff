import type { Site, Store } from "./site.js";

interface Waiting {
  work(store: Store): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const batches = new WeakMap<Site, Waiting[]>();

/**
 * Like `site.write`, but all the work that is asked for in one turn of the event loop shares one commit,
 * and so one wait for the disk. It resolves only after that commit. Work that throws is undone alone.
 * The work itself must not call this.
 */
export function writeSoon<T>(site: Site, work: (store: Store) => T): Promise<T> {
  return new Promise((resolve, reject) => {
    const batch = batches.get(site) ?? [];
    if (batch.push({ work, resolve, reject }) > 1) return;
    batches.set(site, batch);
    setImmediate(commit, site, batch);
  });
}

function commit(site: Site, batch: Waiting[]): void {
  try {
    const answers = site.write((store) => {
      const asked = batch.map((waiting) => attempt(store, waiting));
      site.events.emit("committing");
      return [...asked, ...batch.slice(asked.length).map((waiting) => attempt(store, waiting))];
    });
    for (const answer of answers) answer();
  } catch (error) {
    for (const { reject } of batch) reject(error);
  } finally {
    batches.delete(site);
  }
}

/** Does the work, and gives what its caller is to be told after the commit. */
function attempt(store: Store, { work, resolve, reject }: Waiting): () => void {
  try {
    const result = store.write(() => work(store));
    return () => resolve(result);
  } catch (error) {
    // At some failures, such as a full disk, SQLite undoes the whole transaction.
    if (!store.isWriting()) throw error;
    return () => reject(error);
  }
}
