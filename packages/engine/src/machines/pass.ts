import { setTimeout as sleep } from "node:timers/promises";
import type { TroupeError, Warning } from "@troupe/core";
import { explainFailure } from "../workspace/failures.js";
import type { Site } from "../workspace/site.js";
import { bindingOf, requireBinding } from "./binding.js";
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

function notSynced({ code, message }: TroupeError): Warning {
  return { code, msg: `${message} What is stored here is published later.` };
}

export async function exchange(site: Site, { relay, signer }: Link) {
  const received = await pull(site, relay);
  return { received, published: await publish(site, relay, signer) };
}

/** A server that takes no connection fails at once. One that does may be waiting for a leader. */
export async function withLink<T>(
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
