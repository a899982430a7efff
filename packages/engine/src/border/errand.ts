import { TroupeError } from "@troupe/core";
import { explainFailure } from "../workspace/failures.js";
import type { Site } from "../workspace/site.js";
import type { Credentials } from "./neighbour.js";

/** What the host gives a task that reaches into another workspace. */
export interface Errand {
  site: Site;
  operation: string;
  /** Those that the operation uses. */
  credentials(): Credentials;
  /** Aborted when the host stops, or the effect is no longer owed. */
  signal: AbortSignal;
}

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;
const PATIENCE_MS = 2 * 60_000;

/**
 * Tries the work until it is done, and otherwise gives the reason: a refusal at once, and a failure of
 * the machine once it has lasted. An errand that was stopped has no reason to give.
 */
export async function persist(errand: Errand, work: () => Promise<void>) {
  const { clock } = errand.site;
  const giveUp = clock.now() + PATIENCE_MS;
  for (let pause = FIRST_PAUSE_MS; !errand.signal.aborted; pause *= 2) {
    try {
      await work();
      return undefined;
    } catch (error) {
      if (error instanceof TroupeError || clock.now() >= giveUp) {
        const { code, message } = explainFailure(error, "The other workspace");
        return { code, msg: message };
      }
    }
    await pauseUntil(errand, clock.now() + Math.min(pause, LONGEST_PAUSE_MS));
  }
  return undefined;
}

/** Resolves at the instant, or as soon as the errand is stopped. */
export function pauseUntil({ site, signal }: Errand, instant: number): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const cancel = site.clock.at(instant, end);
    signal.addEventListener("abort", end);
    function end() {
      cancel();
      signal.removeEventListener("abort", end);
      resolve();
    }
  });
}
