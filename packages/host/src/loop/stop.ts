import { toolTexts } from "@troupe/composer";
import type { Clock } from "@troupe/core";
import type { ToolResult } from "@troupe/runtime";

/** The reason with which a host stops work that is still wanted, and that the next host continues. */
export const HOST_LEAVING = new DOMException("The host is leaving.", "AbortError");

/** Holds a turn's stop back while the host is leaving and a tool call runs, so that its result is stored. */
export class Grace {
  readonly #stopped = new AbortController();
  /** The turn's signal. */
  readonly signal: AbortSignal = this.#stopped.signal;
  hasRunOut = false;
  #running = 0;
  #cancelTimer = () => {};

  constructor(
    readonly stop: AbortSignal,
    readonly ms: number,
    readonly clock: Clock,
  ) {
    if (stop.aborted) this.#stopNow();
    else stop.addEventListener("abort", this.#hearStop);
  }

  async during(call: () => Promise<ToolResult>): Promise<ToolResult> {
    if (this.stop.aborted) return { text: toolTexts.call.notStarted, isError: true };
    this.#running += 1;
    try {
      return await call();
    } finally {
      this.#running -= 1;
      if (this.stop.aborted && this.#running === 0) this.#stopNow();
    }
  }

  end(): void {
    this.stop.removeEventListener("abort", this.#hearStop);
    this.#cancelTimer();
  }

  readonly #hearStop = (): void => {
    const runOut = () => {
      this.hasRunOut = true;
      this.#stopNow();
    };
    if (this.stop.reason !== HOST_LEAVING || this.#running === 0) this.#stopNow();
    else if (this.ms === 0) runOut();
    else this.#cancelTimer = this.clock.at(this.clock.now() + this.ms, runOut);
  };

  #stopNow(): void {
    this.#cancelTimer();
    this.#stopped.abort(this.stop.reason);
  }
}
