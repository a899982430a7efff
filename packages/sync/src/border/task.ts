import { type Clock, pause, TroupeError } from "@troupe/core";
import type { Credentials } from "@troupe/models";
import type { HandedEnvironment } from "@troupe/workspace";
import { explainFailure, type OpenWorkspace, type Task } from "@troupe/workspace";

/** An effect that reaches into another workspace. Nothing that goes wrong there makes it fail. */
export interface BorderTask<Effect = unknown> extends Task<Effect> {
  here: OpenWorkspace;
  /** What the operation runs with, for the work that it commissions. */
  loan(): Loan;
}

/** Another workspace's host may use it for the one operation that serves the commission. */
export interface Loan {
  credentials: Credentials;
  environment: HandedEnvironment;
}

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;
const PATIENCE_MS = 2 * 60_000;
const LONGEST_LAP_MS = 60_000;

/**
 * Each call returns the time since the previous one, for a loop that runs several times a minute. A longer
 * gap is capped, because it means that the machine slept or the host was suspended.
 */
export function lapTimer(clock: Clock): () => number {
  let last = clock.now();
  return () => {
    const before = last;
    last = clock.now();
    return Math.max(0, Math.min(last - before, LONGEST_LAP_MS));
  };
}

/**
 * Retries the work until it succeeds, or returns why it failed: at once for a refusal, and after
 * `PATIENCE_MS` for any other error. A stopped task returns undefined.
 */
export async function tryPatiently({ here, signal }: BorderTask, work: () => Promise<void>) {
  const { clock } = here.storage;
  const lap = lapTimer(clock);
  let spentMs = 0;
  for (let pauseMs = FIRST_PAUSE_MS; !signal.aborted; pauseMs *= 2) {
    try {
      await work();
      return undefined;
    } catch (error) {
      if (error instanceof TroupeError || spentMs >= PATIENCE_MS) {
        const { code, message } = explainFailure(error, "The other workspace");
        return { code, msg: message };
      }
    }
    await pause(clock, Math.min(pauseMs, LONGEST_PAUSE_MS), signal);
    spentMs += lap();
  }
  return undefined;
}
