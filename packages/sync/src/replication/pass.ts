import { setTimeout as sleep } from "node:timers/promises";
import type { TroupeError, Warning } from "@troupe/core";
import { explainFailure, type Storage } from "@troupe/workspace";
import { bindingOf, type Replica, requireBinding } from "./binding.js";
import { type Link, noteReach, openLink } from "./link.js";
import { publish } from "./publish.js";
import { pull } from "./pull.js";

/** A cluster takes up to about this long to elect a new leader. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 300;

/** Reads what the others have published, and publishes what is new here. */
export function pass(replica: Replica): Promise<{ published: number; received: number }> {
  return withLink(replica, (link) => exchange(replica.storage, link));
}

/** A sync pass for a command that succeeds without one. A failure, such as an unreachable server, is a warning. */
export async function tryPass(replica: Replica): Promise<Warning[]> {
  if (!bindingOf(replica.storage)) return [];
  return pass(replica).then(
    () => [],
    (error) => [notSynced(error)],
  );
}

function notSynced({ code, message }: TroupeError): Warning {
  return { code, msg: `${message} What is stored here is published later.` };
}

export async function exchange(storage: Storage, { relay, signer }: Link) {
  const received = await pull(storage, relay);
  return { received, published: await publish(storage, relay, signer) };
}

/** A failure to connect is thrown at once. Once connected, it retries, since a cluster may be electing a leader. */
export async function withLink<T>(
  replica: Replica,
  work: (link: Link) => Promise<T>,
  patienceMs = PATIENCE_MS,
): Promise<T> {
  const { storage } = replica;
  const binding = requireBinding(storage);
  const giveUp = performance.now() + patienceMs;
  for (;;) {
    let link: Link | undefined;
    try {
      link = await openLink(replica, binding);
      const result = await work(link);
      noteReach(storage, undefined);
      return result;
    } catch (error) {
      const failure = explainFailure(error, storage.files);
      if (link && failure.code === "server_unreachable" && performance.now() < giveUp) {
        await sleep(RETRY_MS);
        continue;
      }
      noteReach(storage, failure);
      throw failure;
    } finally {
      await link?.relay.close();
    }
  }
}
