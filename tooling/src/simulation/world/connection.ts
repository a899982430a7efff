import { Storage, type Store } from "@troupe/workspace";
import type { Disk } from "./disk.js";
import type { Process } from "./process.js";

/** No request leaves the simulation, so the key only has to be there. */
export const CREDENTIALS = { ANTHROPIC_API_KEY: "simulated" };

/** A workspace's storage as a simulated process has it open, with a fault point on either side of each commit. */
export class Connection extends Storage {
  #writers = 0;

  constructor(
    readonly process: Process,
    readonly disk: Disk,

    readonly afterCommit: () => void,
  ) {
    super(disk.root, {}, process.clock, process.world.ids);
  }

  override get hasDatabase(): boolean {
    return true;
  }

  override get store(): Store {
    return this.process.storeOf(this.disk.database);
  }

  override write<T>(work: (store: Store) => T): T {
    const { store, disk } = this;
    this.#writers += 1;
    try {
      const result = disk.isLocked ? store.write(() => work(store)) : this.#commit(store, work);
      this.events.emit("change");
      return result;
    } finally {
      this.#writers -= 1;
    }
  }

  override join<T>(work: (store: Store) => T): T {
    return this.#writers > 0 && this.store.inTransaction() ? work(this.store) : this.write(work);
  }

  #commit<T>(store: Store, work: (store: Store) => T): T {
    const { process, disk } = this;
    let result: T;
    disk.isLocked = true;
    try {
      result = store.write(() => {
        const done = work(store);
        process.pass("before-commit");
        return done;
      });
    } finally {
      disk.isLocked = false;
    }
    process.world.lastCommitAt = process.world.timeline.now;
    this.afterCommit();
    process.pass("after-commit");
    return result;
  }
}
