import { TroupeError } from "@troupe/core";
import type { Binding } from "@troupe/store";
import type { MachineRef } from "../api/machines.js";
import type { Site, Store } from "../workspace/site.js";

export type LiveBinding = Binding & { server: NonNullable<Binding["server"]> };

export function bindingOf(site: Site): LiveBinding | undefined {
  const binding = site.hasDatabase ? site.store.sync.binding.get() : undefined;
  return binding?.server ? { ...binding, server: binding.server } : undefined;
}

export function requireBinding(site: Site): LiveBinding {
  const binding = bindingOf(site);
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

export function runsElsewhere(store: Store, operation: string): boolean {
  return store.sync.placements.of(operation).away;
}

/** The machine that decides for an operation. Undefined in a workspace that was never bound. */
export function ownerOf(store: Store, operation: string): string | undefined {
  const { owner } = store.operations.load(operation).operation;
  const { placements, binding } = store.sync;
  return owner.machine ?? placements.of(operation).opener ?? binding.get()?.machine;
}

export function ownedElsewhere(store: Store, operation: string): TroupeError {
  const { name } = machineRef(store, ownerOf(store, operation) ?? "");
  const msg = `Chat ${operation} runs on the machine ${name}, and nothing here decides for it.`;
  return new TroupeError("refused", "owned_elsewhere", msg);
}

/** An untrusted machine's edits are parked under this, outside the log and the tables. */
export const awaitingTrust = (machine = ""): string => `trust:${machine}`;
