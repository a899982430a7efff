import type { QueuedEffect } from "@troupe/store";
import type { Handlers, Store } from "@troupe/workspace";
import { type AnyHandler, Queue, Tally } from "./queue.js";

/** The host's copy of the outbox. What has not been started waits in a queue for its kind. */
export class Backlog {
  readonly queues: ReadonlyMap<string, Queue>;
  readonly #owed = new Map<string, QueuedEffect>();
  /** How many effects each operation has. */
  readonly #counts = new Tally();
  readonly #follower: ReturnType<Store["outbox"]["follow"]>;
  #left: QueuedEffect[] = [];

  constructor({ outbox }: Store, handlers: Handlers) {
    const entries = Object.entries(handlers) as [string, AnyHandler][];
    this.queues = new Map(entries.map(([kind, handler]) => [kind, new Queue(handler)]));
    this.#follower = outbox.follow();
  }

  /** Infinity if nothing waits for its time. */
  get nextDue(): number {
    return Math.min(...[...this.queues.values()].map(({ nextDue }) => nextDue));
  }

  has(key: string): boolean {
    return this.#owed.has(key);
  }

  hasOperation(operation: string): boolean {
    return this.#counts.has(operation);
  }

  /** Catches up with the outbox, as far as the present transaction has changed it too. */
  update(): void {
    for (const [key, queued] of this.#follower.next(this.#owed.keys())) {
      const known = this.#owed.get(key);
      if (queued && !known) {
        this.#owed.set(key, queued);
        this.#counts.add(queued.operation, 1);
        this.putBack(key);
      } else if (known && !queued) {
        this.#owed.delete(key);
        this.#counts.add(known.operation, -1);
        this.queues.get(known.effect.kind)?.remove(known);
        this.#left.push(known);
      }
    }
  }

  /** The effects that have left the outbox since the last call, and have not come back. */
  takeLeft(): QueuedEffect[] {
    const left = this.#left.filter(({ effect }) => !this.has(effect.key));
    this.#left = [];
    return left;
  }

  /** Queues an effect again, if it is still in the outbox. */
  putBack(key: string): void {
    const queued = this.#owed.get(key);
    if (queued) this.queues.get(queued.effect.kind)?.add(queued);
  }

  close(): void {
    this.#follower.close();
  }
}
