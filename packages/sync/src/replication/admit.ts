import type { Store } from "@troupe/workspace";
import { bindingOf, isTrusted, type Replica } from "./binding.js";
import { releaseEdits } from "./held.js";
import { tryPass } from "./pass.js";
import { resolveForks, stoppingLostWork } from "./replica.js";

/**
 * Puts a machine on the trust list with `pin`. What it sent while untrusted must start no work, so the stream
 * is read first. If the stream is unreachable, everything in the next pass counts as sent while untrusted.
 */
export async function admitMachine<T>(replica: Replica, machine: string, pin: () => T): Promise<T> {
  const { storage } = replica;
  if (isTrusted(storage.store, machine)) return pin();
  const hasHeard = bindingOf(storage) !== undefined && (await tryPass(replica)).length === 0;
  const admit = (store: Store) => {
    const pinned = pin();
    if (!hasHeard) store.sync.machines.put(machine, { unheard: true });
    releaseEdits(store, machine);
    for (const operation of store.log.streamsWithLost(machine)) resolveForks(storage, operation);
    return pinned;
  };
  return stoppingLostWork(storage, () => storage.write(admit));
}
