import type { Site } from "../workspace/site.js";
import { bindingOf, isTrusted } from "./binding.js";
import { releaseEdits } from "./held.js";
import { tryPass } from "./pass.js";
import { resolveForks } from "./replica.js";

/**
 * Puts a machine on the trust list with `pin`. What it sent before must start nothing, so that is
 * read first. If the stream is out of reach, all that the next pass brings counts as sent before.
 */
export async function admitMachine<T>(site: Site, machine: string, pin: () => T): Promise<T> {
  if (isTrusted(site.store, machine)) return pin();
  const hasHeard = bindingOf(site) !== undefined && (await tryPass(site)).length === 0;
  return site.write((store) => {
    const pinned = pin();
    if (!hasHeard) store.sync.machines.put(machine, { unheard: true });
    releaseEdits(store, machine);
    for (const operation of store.log.streamsWithLost(machine)) resolveForks(site, operation);
    return pinned;
  });
}
