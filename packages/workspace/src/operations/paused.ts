import type { Cause } from "@troupe/coordinator";
import { pendingEffects } from "@troupe/coordinator";
import { catalogueOfState } from "../catalogue/frozen.js";
import type { Store } from "../storage/storage.js";

/** Why an operation is paused in a copy or a restored backup, if it is. */
export function pauseOf({ sync }: Store, operation: string): Cause | undefined {
  if (!sync.placements.of(operation).paused) return undefined;
  return {
    code: "workspace_copied",
    msg: "This workspace is a copy, or was restored from a backup. The work was under way then, and may have gone on since, so continuing it here may do things twice.",
  };
}

/** Continues a paused operation here, once a person has said so. Call it inside `write`. */
export function endPause(store: Store, operation: string): void {
  const { paused, away, untrusted } = store.sync.placements.of(operation);
  if (!paused) return;
  store.sync.placements.put(operation, { paused: false });
  const state = store.operations.load(operation);
  if (!away && !untrusted)
    store.outbox.set(operation, pendingEffects(state, catalogueOfState(store, state)));
}
