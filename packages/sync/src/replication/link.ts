import { TroupeError, type Warning } from "@troupe/core";
import type { Storage } from "@troupe/workspace";
import { machineKey } from "../identity/keys.js";
import { machineIdOf, type Signer } from "../wire/keys.js";
import type { Relay } from "../wire/relay.js";
import { type LiveBinding, type Replica, UNREACHABLE } from "./binding.js";

export interface Link {
  relay: Relay;
  signer: Signer;
}

export async function openLink(
  replica: Replica,
  binding: LiveBinding,
  onClose?: () => void,
): Promise<Link> {
  const signer = signerFor(replica, binding.machine);
  const { openRelay } = await import("../nats/relay.js");
  return { signer, relay: await openRelay(binding.server, binding.workspace, onClose) };
}

/** A database that was copied from another machine would publish that machine's events as its own. */
export function signerFor({ storage, env }: Replica, machine: string | undefined): Signer {
  const signer = machineKey(env);
  if (machine === undefined || machineIdOf(signer.key) === machine) return signer;
  const msg = `${storage.files.folder} was bound with another machine's key. Move it away and bind again: the stream brings everything back.`;
  throw new TroupeError("conflict", "other_machine", msg);
}

/** Stores the outcome of a sync attempt for `status`. Returns whether it differs from the previous one. */
export function noteReach(storage: Storage, failure: TroupeError | undefined): boolean {
  const { problems } = storage.store.sync;
  // One outage produces many different error messages, so it is compared by code alone. Refusals are also
  // compared by message, since each has its own remedy.
  const isKnown = ({ code, msg }: Warning) =>
    code === failure?.code && (code === "server_unreachable" || msg === failure.message);
  if (failure ? problems.all().some(isKnown) : !problems.has(UNREACHABLE)) return false;
  storage.write(() => {
    if (failure) problems.set(UNREACHABLE, { code: failure.code, msg: failure.message });
    else problems.clear(UNREACHABLE);
  });
  return true;
}
