import type { Clock } from "@troupe/core";

const LONGEST_GAP_MS = 10_000;

/**
 * Since when a turn has been waiting for its model and has heard nothing. Time in which this process
 * did not run, because it was suspended or the machine slept, is left out.
 */
export class Silence {
  #since: number | undefined;
  #lastLook = 0;
  #cancelLook: (() => void) | undefined;
  /** The interval between clock checks. More than twice this between two checks means the process was suspended. */
  readonly #gapMs: number;

  /** `timeoutMs` is the shortest time-out that may apply, or zero. */
  constructor(
    readonly clock: Clock,
    timeoutMs: number,
  ) {
    this.#gapMs = Math.min(Math.ceil(timeoutMs / 8), LONGEST_GAP_MS);
  }

  /** Undefined while the turn is not waiting for its model. */
  since(): number | undefined {
    if (this.#since !== undefined) this.#look();
    return this.#since;
  }

  begin(): void {
    this.#since = this.clock.now();
    this.#lastLook = this.#since;
    if (!this.#cancelLook) this.#look();
  }

  /** Restarts the wait when part of a response arrives. While a tool runs there is no wait, and none is begun. */
  hear(): void {
    if (this.#since !== undefined) this.begin();
  }

  end(): void {
    this.#since = undefined;
    this.#cancelLook?.();
    this.#cancelLook = undefined;
  }

  #look(): void {
    if (this.#since === undefined || !this.#gapMs) return;
    const now = this.clock.now();
    const passed = now - this.#lastLook;
    if (passed > 2 * this.#gapMs) this.#since += passed;
    this.#lastLook = now;
    this.#cancelLook?.();
    this.#cancelLook = this.clock.at(now + this.#gapMs, () => this.#look());
  }
}
