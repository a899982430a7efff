import { TroupeError } from "@troupe/core";
import type { Call } from "./call.js";
import { explainFailure } from "./failures.js";

type Service<Args extends unknown[], Result> = (call: Call, ...args: Args) => Result;

/** Turns services into the methods of an open workspace, which fail with a `TroupeError` only. */
export class Binder {
  closed = false;

  constructor(readonly call: Call) {}

  /** A call of any kind leaves a host running if work is waiting, which brings a dead one back. */
  method<Args extends unknown[], Result>(service: Service<Args, Result>) {
    return async (...args: Args): Promise<Awaited<Result>> => {
      try {
        this.checkOpen();
        return await service(this.call, ...args);
      } catch (error) {
        return this.#fail(error, args);
      } finally {
        // What was stored stands even if no host can start; `wait` and `status` report that.
        const { host, options } = this.call;
        if (!this.closed && !options.passive) await host.attendIfNeeded().catch(() => {});
      }
    };
  }

  stream<Args extends unknown[], Item>(service: Service<Args, AsyncIterable<Item>>) {
    return (...args: Args): AsyncIterable<Item> => this.#iterate(service, args);
  }

  async *#iterate<Args extends unknown[], Item>(
    service: Service<Args, AsyncIterable<Item>>,
    args: Args,
  ) {
    try {
      this.checkOpen();
      yield* service(this.call, ...args);
    } catch (error) {
      this.#fail(error, args);
    }
  }

  /** A call that its own signal stopped fails with that signal's reason. */
  #fail(error: unknown, args: unknown[]): never {
    (args.at(-1) as { signal?: AbortSignal } | undefined)?.signal?.throwIfAborted();
    this.checkOpen();
    throw explainFailure(error, this.call.site.root);
  }

  checkOpen(): void {
    if (!this.closed) return;
    throw new TroupeError("refused", "workspace_closed", "This workspace has been closed.");
  }
}
