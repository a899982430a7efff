import { once } from "node:events";
import type { Site } from "../workspace/site.js";

export interface Replication {
  signal: AbortSignal;
  log(event: string, details?: Record<string, unknown>): void;
  /** Called after something from another machine has been stored, which may have queued effects. */
  onChange(): void;
}

/** Keeps a workspace in step with its other machines until the signal. Idle while it is unbound. */
export async function replicate(_site: Site, { signal }: Replication): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
}
