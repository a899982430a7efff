import { TroupeError } from "@troupe/core";
import type { Relay, Signer } from "@troupe/sync";
import { machineIdOf } from "@troupe/sync/keys";
import { machineKey } from "../identity/keys.js";
import type { Site } from "../workspace/site.js";
import type { LiveBinding } from "./binding.js";
import { UNREACHABLE } from "./problems.js";

export interface Link {
  relay: Relay;
  signer: Signer;
}

export async function openLink(
  site: Site,
  binding: LiveBinding,
  onClose?: () => void,
): Promise<Link> {
  const signer = signerFor(site, binding.machine);
  const { openRelay } = await import("@troupe/sync/nats");
  return { signer, relay: await openRelay(binding.server, binding.workspace, onClose) };
}

/** A database that was copied from another machine would publish that machine's events as its own. */
export function signerFor(site: Site, machine: string | undefined): Signer {
  const signer = machineKey(site.env);
  if (machine === undefined || machineIdOf(signer.key) === machine) return signer;
  const msg = `${site.files.folder} was bound with another machine's key. Move it away and bind again: the stream brings everything back.`;
  throw new TroupeError("conflict", "other_machine", msg);
}

/** Keeps the outcome of an attempt for `status`. Gives whether it differs from the one before. */
export function noteReach(site: Site, failure: TroupeError | undefined): boolean {
  const { problems } = site.store.sync;
  if (problems.has(UNREACHABLE) === (failure !== undefined)) return false;
  site.write(() => {
    if (failure) problems.set(UNREACHABLE, { code: failure.code, msg: failure.message });
    else problems.clear(UNREACHABLE);
  });
  return true;
}
