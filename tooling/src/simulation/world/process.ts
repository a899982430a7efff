import type { Clock } from "@troupe/core";
import type { Store } from "@troupe/engine/internals";
import { storeOn } from "@troupe/store";
import type { Workspace } from "./workspace.js";
import type { World } from "./world.js";

export type FaultPoint =
  `${"before" | "after"}-${"commit" | "request" | "command"}` | "while-waiting";

/** Thrown at the code of a process that is no more. */
export class Crashed extends Error {}

/** What a process remembers of each database: states, declarations and statements. */
export type Memory = Map<Workspace, Store>;

/**
 * A host or a command. Its code may run on after a crash, to no effect: it reaches no database, and
 * nothing that it waits for ever comes.
 */
export class Process {
  alive = true;
  readonly clock: Clock;

  constructor(
    readonly world: World,
    readonly name: string,
    readonly memory: Memory,
  ) {
    const { timeline } = world;
    this.clock = {
      now: () => timeline.now,
      at: (instant, run) => this.after(Math.max(0, instant - timeline.now) + world.lateness(), run),
    };
  }

  storeOf(workspace: Workspace): Store {
    this.#checkAlive();
    this.world.activity += 1;
    const store: Store = this.memory.get(workspace) ?? storeOn(workspace.disk);
    this.memory.set(workspace, store);
    return store;
  }

  after(ms: number, run: () => void): () => void {
    return this.world.timeline.after(ms, () => this.alive && run());
  }

  /** Resolves after that long, or a moment after the signal: nothing stops at once. */
  pause(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const cancel = this.after(ms, () => {
        signal?.removeEventListener("abort", cutShort);
        resolve();
      });
      const cutShort = () => {
        cancel();
        this.after(this.world.chance.below(300), resolve);
      };
      if (signal?.aborted) cutShort();
      else signal?.addEventListener("abort", cutShort);
    });
  }

  /** The process may die here, and then this throws. */
  pass(point: FaultPoint): void {
    if (this.alive && this.world.isTimeToCrash()) this.crash(point);
    this.#checkAlive();
  }

  crash(point: FaultPoint): void {
    this.alive = false;
    this.memory.clear();
    this.world.afterCrash(this, point);
  }

  #checkAlive(): void {
    if (!this.alive || this.world.isOver) throw new Crashed(this.name);
  }
}
