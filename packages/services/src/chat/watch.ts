import type { HostLink, Obstacle, Storage } from "@troupe/workspace";

/** Another process's commit sends no signal here, so the database is polled this often. */
const LOOK_MS = 40;
const ATTEND_MS = 500;

/**
 * Yields at once, and then whenever the workspace may have changed. Meanwhile it keeps a host running,
 * so that whoever watches also brings a killed one back.
 */
export async function* watch(
  { storage, host }: { storage: Storage; host: HostLink },
  signal?: AbortSignal,
): AsyncGenerator<Obstacle> {
  let obstacle: Obstacle;
  let attended = Number.NEGATIVE_INFINITY;
  let changed = false;
  let wake = () => {};
  const notice = () => {
    changed = true;
    wake();
  };
  storage.events.on("change", notice);
  signal?.addEventListener("abort", notice);
  try {
    for (;;) {
      signal?.throwIfAborted();
      if (performance.now() - attended >= (obstacle === "a_host" ? LOOK_MS : ATTEND_MS)) {
        storage.checkInPlace();
        ({ obstacle } = await host.attend());
        attended = performance.now();
      }
      changed = false;
      yield obstacle;
      if (changed) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, LOOK_MS);
        wake = () => resolve(clearTimeout(timer));
      });
    }
  } finally {
    storage.events.off("change", notice);
    signal?.removeEventListener("abort", notice);
  }
}
