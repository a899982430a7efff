// Replication measures time with Node's own timers, which no change of the clock disturbs.
import type { World } from "../world/world.js";

let world: World;

const after = (run: () => void, ms = 0) => world.timeline.after(ms + world.lateness(), run);

/** From now on the global timers and `performance.now` follow this run's timeline. */
export function followTimeline(of: World): void {
  world = of;
  Object.assign(globalThis, {
    setTimeout: after,
    clearTimeout: (cancel?: () => void) => cancel?.(),
  });
  performance.now = () => world.timeline.now;
}

/** In the place of the one in `timers/promises`. */
export function setTimeout<T>(ms: number, value: T, { signal }: { signal?: AbortSignal } = {}) {
  return new Promise<T>((resolve, reject) => {
    signal?.throwIfAborted();
    const onAbort = () => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = after(() => {
      signal?.removeEventListener("abort", onAbort);
      resolve(value);
    }, ms);
    signal?.addEventListener("abort", onAbort);
  });
}
