import { busySessions } from "@troupe/coordinator";
import { watch } from "@troupe/services";
import { dispatch, type HostLink, runsElsewhere, type Storage } from "@troupe/workspace";
import { nameOf } from "./trust.js";

/**
 * Cancels all that is under way with a workspace that has lost our trust, in either direction. Gives
 * the operations that served it.
 */
export function cutOff(storage: Storage, workspace: string): string[] {
  const { store } = storage;
  const cause = { code: "not_trusted", msg: `${nameOf(storage)} no longer trusts ${workspace}.` };
  const command = { type: "close-border", ending: { as: "canceled", cause }, tell: true } as const;
  const served: string[] = [];
  for (const operation of store.operations.ids("open")) {
    if (runsElsewhere(store, operation)) continue;
    for (const { id, border } of store.operations.load(operation).threads.values()) {
      if (border?.workspace !== workspace) continue;
      dispatch(storage, operation, { ...command, thread: id });
      if (border.side === "in") served.push(operation);
    }
  }
  return served;
}

/** Resolves once no session of these operations is left on this machine, and no process that one of them started. */
export async function untilStopped(
  here: { storage: Storage; host: HostLink },
  operations: string[],
): Promise<void> {
  if (operations.length === 0) return;
  const { store } = here.storage;
  const isBusy = (id: string) =>
    !runsElsewhere(store, id) && busySessions(store.operations.load(id).sessions).length > 0;
  for await (const _ of watch(here)) {
    if (!operations.some(isBusy) && !(await here.host.isClearing())) return;
  }
}
