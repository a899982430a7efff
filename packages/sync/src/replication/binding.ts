import { TroupeError } from "@troupe/core";
import type { MachineRef } from "@troupe/services/api";
import type { Binding } from "@troupe/store";
import type { OpenWorkspace, Storage, Store } from "@troupe/workspace";

/** One machine's copy of a workspace. The environment names the machine's key. */
export type Replica = Pick<OpenWorkspace, "storage" | "env">;

export type LiveBinding = Binding & { server: NonNullable<Binding["server"]> };

export function bindingOf(storage: Storage): LiveBinding | undefined {
  const binding = storage.hasDatabase ? storage.store.sync.binding.get() : undefined;
  return binding?.server ? { ...binding, server: binding.server } : undefined;
}

export function requireBinding(storage: Storage): LiveBinding {
  const binding = bindingOf(storage);
  if (binding) return binding;
  const msg =
    "This workspace syncs with no other machine. `nxs sync bind nats://HOST` starts that.";
  throw new TroupeError("refused", "not_bound", msg);
}

type Roster = Pick<Store, "sync" | "trust">;

/** This machine's id. It is empty in a workspace that was never bound. */
export function ownMachine({ sync }: Roster): string {
  return sync.binding.get()?.machine ?? "";
}

export function isSelf(store: Roster, machine: string): boolean {
  return machine === store.sync.binding.get()?.machine;
}

export function isTrusted(store: Roster, machine: string): boolean {
  return isSelf(store, machine) || store.trust.get("machine", machine) !== undefined;
}

export function trustedMachines({ trust }: Roster): string[] {
  return trust.all().flatMap(({ kind, id }) => (kind === "machine" ? id : []));
}

export function machineRef(store: Roster, id: string): MachineRef {
  return { id, name: store.sync.machines.get(id)?.name ?? id };
}

/** An untrusted machine's edits are parked under this, outside the log and the tables. */
export const awaitingTrust = (machine = ""): string => `trust:${machine}`;

// Sync problems are stored under these keys, one problem per key.
// A gap or an unreadable frame is stored under the id of the database copy that sent the frames.

/** The last attempt to sync has failed. */
export const UNREACHABLE = "server";

/** This database is older than what it has published. */
export const REWOUND = "rewound";

/** A message of the stream had no valid signature. */
export const FORGED = "forged";

/** A commit by that machine did not fit its chat. */
export const refusedFrom = (machine: string): string => `refused:${machine}`;
