import { TroupeError } from "@troupe/core";
import type { ClaimedTime, Claims } from "@troupe/services";
import type { Store } from "@troupe/workspace";
import { bindingOf, machineRef, ownMachine, type Replica, trustedMachines } from "./binding.js";

/** The server gives each time of a schedule to the first machine that asks for it. */
export function claimsFor(replica: Replica): Claims {
  const { storage } = replica;
  return {
    isShared: () => bindingOf(storage) !== undefined,

    async ownerOf(time, { claim }) {
      const { store } = storage;
      const binding = bindingOf(storage);
      if (!binding) return checkNotCutOff(store);
      const declared = declaredMachine(store, time);
      if (declared && declared !== binding.machine) return machineRef(store, declared).name;

      const [{ withLink }, { pull }] = await Promise.all([
        import("./pass.js"),
        import("./pull.js"),
      ]);
      const key = `${time.name}.${time.time}`;
      const here = `${binding.machine}/${binding.copy}`;
      const holder = await withLink(
        replica,
        async ({ relay }) => {
          // Pull first: the schedule's previous operation may be on another machine, and still open.
          await pull(storage, relay);
          return claim ? relay.claim(key, here) : relay.holderOf(key);
        },
        0,
      ).catch((error) => (declared ? here : Promise.reject(error)));
      if (holder === undefined || holder === here) return undefined;
      const known = store.sync.machines.all().find(({ id }) => holder.startsWith(`${id}/`));
      return known ? machineRef(store, known.id).name : "another machine";
    },
  };
}

/** A restored backup has stopped syncing, while the other machines go on firing. */
function checkNotCutOff({ sync }: Store): undefined {
  const problem = sync.problems.all().find(({ code }) => code === "database_copied");
  if (problem) throw new TroupeError("conflict", problem.code, problem.msg);
}

/** Any machine can give itself any name, so only trusted machines are matched. */
function declaredMachine(store: Store, { machine }: ClaimedTime): string | undefined {
  if (machine === undefined) return undefined;
  const known = [ownMachine(store), ...trustedMachines(store)].map((id) => machineRef(store, id));
  const found = known.find(({ id, name }) => id === machine || name === machine);
  if (found) return found.id;
  const msg = `No trusted machine is called ${JSON.stringify(machine)}. Known: ${known.map(({ name }) => name).join(", ")}.`;
  throw new TroupeError("refused", "no_such_machine", msg);
}
