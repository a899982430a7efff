import type { Clock } from "@troupe/core";
import type { Grace } from "@troupe/workspace";

/** Made once: `abort` would otherwise capture a stack each time. */
export const STOPPED = new DOMException("This operation was aborted", "AbortError");
const HOST_LEAVING = new DOMException("The host is leaving.", "AbortError");

/** Stops one task. */
export class Stop implements Grace {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  isStopping = false;
  hasRunOut = false;
  #running = 0;
  #graceMs = 0;
  #cancelTimer: (() => void) | undefined;

  constructor(readonly clock: Clock) {}

  now(reason = STOPPED): void {
    this.isStopping = true;
    this.#cancelTimer?.();
    this.#controller.abort(reason);
  }

  /** Gives running calls their grace period first. For work that is still wanted, and that the next host continues. */
  afterGrace(): void {
    if (this.isStopping) return;
    this.isStopping = true;
    const runOut = () => {
      this.hasRunOut = true;
      this.now(HOST_LEAVING);
    };
    if (this.#running === 0) this.now(HOST_LEAVING);
    else if (this.#graceMs === 0) runOut();
    else this.#cancelTimer = this.clock.at(this.clock.now() + this.#graceMs, runOut);
  }

  async during<T>(graceMs: number, work: () => Promise<T>): Promise<T> {
    this.#graceMs = graceMs;
    this.#running += 1;
    try {
      return await work();
    } finally {
      this.#running -= 1;
      if (this.isStopping && this.#running === 0) this.now(HOST_LEAVING);
    }
  }
}
