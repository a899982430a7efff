import { Site, type Store } from "@troupe/engine/internals";
import type { Process } from "./process.js";
import type { Workspace } from "./workspace.js";

/** No request leaves the simulation, so the key only has to be there. */
export const CREDENTIALS = { ANTHROPIC_API_KEY: "simulated" };

/** A workspace as a simulated process holds it, with a fault point on either side of each commit. */
export class SimulatedSite extends Site {
  constructor(
    readonly process: Process,
    readonly workspace: Workspace,
    env: Record<string, string> = {},
  ) {
    super(workspace.root, { ...CREDENTIALS, ...env }, process.clock, process.world.ids);
  }

  override get hasDatabase(): boolean {
    return true;
  }

  override get store(): Store {
    return this.process.storeOf(this.workspace);
  }

  override write<T>(work: (store: Store) => T): T {
    const { store, workspace } = this;
    const result = workspace.isLocked ? store.write(() => work(store)) : this.#commit(store, work);
    this.events.emit("change");
    return result;
  }

  neighbour(name: string): SimulatedSite {
    return new SimulatedSite(this.process, this.process.world.workspace(name));
  }

  #commit<T>(store: Store, work: (store: Store) => T): T {
    const { process, workspace } = this;
    let result: T;
    workspace.isLocked = true;
    try {
      result = store.write(() => {
        const done = work(store);
        process.pass("before-commit");
        return done;
      });
    } finally {
      workspace.isLocked = false;
    }
    process.world.afterCommit(workspace);
    process.pass("after-commit");
    return result;
  }
}
