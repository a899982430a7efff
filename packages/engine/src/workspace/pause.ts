import type { Clock } from "@troupe/core";

/** Resolves at the instant. Ends early, and quietly, at the signal. */
export function pauseUntil(clock: Clock, instant: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const end = () => {
      cancel();
      signal.removeEventListener("abort", end);
      resolve();
    };
    const cancel = clock.at(instant, end);
    signal.addEventListener("abort", end);
  });
}

export function pause(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return pauseUntil(clock, clock.now() + ms, signal);
}
