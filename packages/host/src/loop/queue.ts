import type { QueuedEffect } from "@troupe/store";
import type { Handler } from "@troupe/workspace";

export type AnyHandler = Handler<QueuedEffect["effect"]>;

/** The effects of one kind that wait to be started, oldest first. */
export class Queue {
  readonly #waiting = new Map<string, QueuedEffect>();
  /** How many of them each operation has. */
  readonly #counts = new Tally();
  /** None of them is due before this. */
  #notBefore = Number.POSITIVE_INFINITY;

  constructor(readonly handler: AnyHandler) {}

  /** When to check the queue again, if an effect is waiting only for its due time. */
  get nextDue(): number {
    return this.handler.dueAt && this.#waiting.size > 0
      ? this.#notBefore
      : Number.POSITIVE_INFINITY;
  }

  add(queued: QueuedEffect): void {
    if (this.#waiting.has(queued.effect.key)) return;
    this.#waiting.set(queued.effect.key, queued);
    this.#counts.add(queued.operation, 1);
    this.#notBefore = Math.min(this.#notBefore, this.#dueOf(queued));
  }

  remove({ operation, effect }: QueuedEffect): void {
    if (this.#waiting.delete(effect.key)) this.#counts.add(operation, -1);
  }

  /** Removes and starts each effect that is ready, one by one: each starts before the next is checked. */
  startReady(now: number, start: (queued: QueuedEffect) => void): void {
    if (this.#waiting.size === 0 || now < this.#notBefore) return;
    const { isFull, isReady } = this.handler;
    const full = new Set<string>();
    let notBefore = Number.POSITIVE_INFINITY;
    for (const queued of this.#waiting.values()) {
      const { operation, effect } = queued;
      if (full.has(operation) || isFull?.(operation)) {
        if (full.add(operation).size === this.#counts.size) return;
      } else if (this.#dueOf(queued) <= now && (isReady?.(operation, effect) ?? true)) {
        this.remove(queued);
        start(queued);
        continue;
      }
      notBefore = Math.min(notBefore, this.#dueOf(queued));
    }
    this.#notBefore = notBefore;
  }

  #dueOf({ effect }: QueuedEffect): number {
    return this.handler.dueAt?.(effect) ?? Number.NEGATIVE_INFINITY;
  }
}

/** A count for each key that has one above zero. */
export class Tally extends Map<string, number> {
  add(key: string, change: number): void {
    const count = (this.get(key) ?? 0) + change;
    if (count > 0) this.set(key, count);
    else this.delete(key);
  }
}
