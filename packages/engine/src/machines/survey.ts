import type { TroupeError } from "@troupe/core";
import type { Relay } from "@troupe/sync";
import { openBeat } from "@troupe/sync/wire";
import type { MachineView } from "../api/machines.js";
import { explainFailure } from "../workspace/failures.js";
import type { Site } from "../workspace/site.js";
import { isSelf, isTrusted, machineRef, requireBinding } from "./binding.js";
import { exchange, withLink } from "./pass.js";

export interface Survey {
  machines: MachineView[];
  /** The ids of the other machines that are online and do not trust this one. */
  distrusting: string[];
  failure?: TroupeError;
}

/** A pass, and then the machines as they are now. If that fails, as they were, with none online. */
export async function survey(site: Site, patienceMs?: number): Promise<Survey> {
  try {
    const beats = await withLink(
      site,
      async (link) => {
        await exchange(site, link);
        return whoIsOnline(site, link.relay);
      },
      patienceMs,
    );
    const own = requireBinding(site).machine;
    const online = beats.map(({ machine }) => machine);
    const distrusting = beats.flatMap(({ machine, trusts }) =>
      machine === own || trusts.includes(own) ? [] : machine,
    );
    return { machines: machineViews(site, online), distrusting };
  } catch (error) {
    return {
      machines: machineViews(site, []),
      distrusting: [],
      failure: explainFailure(error, site.root),
    };
  }
}

/** The heartbeats of the machines that are online. */
async function whoIsOnline(site: Site, relay: Relay) {
  const { workspace } = requireBinding(site);
  const beats = site.store.sync.machines.all().map(async ({ id }) => {
    const beat = openBeat((await relay.lastBeat(id)) ?? "", workspace);
    return beat?.online && beat.machine === id ? [beat] : [];
  });
  return (await Promise.all(beats)).flat();
}

function machineViews({ store }: Site, online: string[]): MachineView[] {
  return store.sync.machines.all().map(({ id }) => ({
    ...machineRef(store, id),
    online: online.includes(id),
    trusted: isTrusted(store, id),
    self: isSelf(store, id),
  }));
}
