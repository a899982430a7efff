import type { Clock } from "@troupe/core";
import { type Database, storeOn } from "@troupe/store";
import type { Store } from "@troupe/workspace";
import { withStatementsKept } from "./shortcuts.js";
import { Crashed, type World } from "./world.js";

export type FaultPoint =
  | `${"before" | "after"}-${"commit" | "request" | "command" | "git" | "program"}`
  /** Git has advanced the base, and that is not on record. */
  | "after-landing"
  | "while-waiting";

/** What a process has cached from each database: states, declarations and statements. */
export type Memory = Map<Database, Store>;

/**
 * A host or a command. Its code may run on after a crash, to no effect: it reaches no database, and
 * none of its timers fires.
 */
export class Process {
  alive = true;
  onCrash: () => unknown = () => {};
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

  storeOf(database: Database): Store {
    this.#checkAlive();
    this.world.activity += 1;
    let store = this.memory.get(database);
    if (!store) {
      store = withStatementsKept<Store>(database, () => storeOn(database));
      this.memory.set(database, store);
    }
    return store;
  }

  after(ms: number, run: () => void): () => void {
    return this.world.timeline.after(ms, () => this.alive && run());
  }

  /** Resolves after that long, or shortly after the signal, since real work does not stop at once. */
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
    const oneIn = point === "after-landing" ? 3 : undefined;
    if (this.alive && this.world.isTimeToCrash(oneIn)) this.crash(point);
    this.#checkAlive();
  }

  crash(point: FaultPoint): void {
    this.alive = false;
    this.memory.clear();
    this.world.trace(undefined, `CRASH of ${this.name}, ${point}`);
    this.world.findings.cases.add(`crash ${point}`);
    this.world.onCrash();
    this.onCrash();
  }

  #checkAlive(): void {
    if (!this.alive || this.world.isOver) throw new Crashed(this.name);
  }
}
