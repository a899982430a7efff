import { setTimeout as sleep } from "node:timers/promises";
import type { TroupeError, Warning } from "@troupe/core";
import type { Relay } from "@troupe/sync";
import { openBeat } from "@troupe/sync/wire";
import type { MachineView } from "../api/machines.js";
import { explainFailure } from "../workspace/failures.js";
import type { Site } from "../workspace/site.js";
import { bindingOf, isSelf, isTrusted, machineRef, requireBinding } from "./binding.js";
import { type Link, noteReach, openLink } from "./link.js";
import { publish } from "./publish.js";
import { pull } from "./pull.js";

/** A cluster takes up to about this long to elect a new leader. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 300;

/** Reads what the others have published, and publishes what is new here. */
export function pass(site: Site): Promise<{ published: number; received: number }> {
  return withLink(site, (link) => exchange(site, link));
}

/** A pass for a command that stands without one. It warns if the server is out of reach. */
export async function tryPass(site: Site): Promise<Warning[]> {
  if (!bindingOf(site)) return [];
  return pass(site).then(
    () => [],
    (error) => [notSynced(error)],
  );
}

export interface Survey {
  machines: MachineView[];
  /** The ids of the other machines that are online and do not trust this one. */
  distrusting: string[];
  failure?: TroupeError;
}

/** A pass, and then the machines as they are now. If that fails, as they were, with none online. */
export async function survey(site: Site, patienceMs = PATIENCE_MS): Promise<Survey> {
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

export function notSynced({ code, message }: TroupeError): Warning {
  return { code, msg: `${message} What is stored here is published later.` };
}

async function exchange(site: Site, { relay, signer }: Link) {
  const received = await pull(site, relay);
  return { received, published: await publish(site, relay, signer) };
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

/** A server that takes no connection fails at once. One that does may be waiting for a leader. */
async function withLink<T>(
  site: Site,
  work: (link: Link) => Promise<T>,
  patienceMs = PATIENCE_MS,
): Promise<T> {
  const binding = requireBinding(site);
  const giveUp = performance.now() + patienceMs;
  for (;;) {
    let link: Link | undefined;
    try {
      link = await openLink(site, binding);
      const result = await work(link);
      noteReach(site, undefined);
      return result;
    } catch (error) {
      const failure = explainFailure(error, site.root);
      if (link && failure.code === "server_unreachable" && performance.now() < giveUp) {
        await sleep(RETRY_MS);
        continue;
      }
      noteReach(site, failure);
      throw failure;
    } finally {
      await link?.relay.close();
    }
  }
}
