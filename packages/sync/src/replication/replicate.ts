import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { explainFailure } from "@troupe/workspace";
import type { Heartbeat } from "../wire/frame.js";
import { bindingOf, type LiveBinding, type Replica, trustedMachines } from "./binding.js";
import { type Link, noteReach, openLink } from "./link.js";

export interface Replication {
  signal: AbortSignal;
  log(event: string, details?: Record<string, unknown>): void;
  /** Called after something from another machine has been stored, which may have queued effects. */
  onChange(): void;
  /** Set for a command that only waits. It sends no heartbeat, since it may end at any moment. */
  visiting?: boolean;
}

/** How often to send a heartbeat, and to poll the stream in case a notification was lost. */
const HEARTBEAT_MS = 5000;
/** A waiting command is not notified of its host's commits, so it polls more often. */
const VISITOR_LOOK_MS = 1000;
const FIRST_RETRY_MS = 250;
const FAREWELL_MS = 1000;

/** Keeps a workspace in sync with its other machines until the signal aborts. Idle while it is unbound. */
export async function replicate(replica: Replica, replication: Replication): Promise<void> {
  const { storage } = replica;
  const { signal, log } = replication;
  const wakeup = new Wakeup();
  let retryMs = FIRST_RETRY_MS;
  const onProgress = () => {
    retryMs = FIRST_RETRY_MS;
    if (noteReach(storage, undefined)) log("sync_restored");
  };
  storage.events.on("change", wakeup.notify);
  signal.addEventListener("abort", wakeup.notify);
  try {
    while (!signal.aborted) {
      const binding = bindingOf(storage);
      try {
        if (binding) await follow(replica, binding, { ...replication, wakeup, onProgress });
        else await wakeup.wait();
      } catch (error) {
        if (signal.aborted || !bindingOf(storage)) continue;
        const failure = explainFailure(error, storage.files);
        if (noteReach(storage, failure)) log("sync_failed", { error: failure.message });
        await sleep(retryMs, undefined, { signal }).catch(() => {});
        retryMs = Math.min(2 * retryMs, HEARTBEAT_MS);
      }
    }
  } finally {
    storage.events.off("change", wakeup.notify);
    signal.removeEventListener("abort", wakeup.notify);
  }
}

type Following = Replication & { wakeup: Wakeup; onProgress(): void };

/** Syncs over one connection, until the signal aborts, the connection fails or the binding changes. */
async function follow(replica: Replica, binding: LiveBinding, following: Following): Promise<void> {
  const { storage } = replica;
  const { signal, wakeup, visiting } = following;
  const [{ pull }, { publish }] = await Promise.all([import("./pull.js"), import("./publish.js")]);
  // Load the runtime before the first heartbeat, so that the first chat does not wait for the import.
  if (!visiting) await import("@troupe/runtime/built-in");
  let mayHaveNews = true;
  const hear = () => {
    mayHaveNews = true;
    wakeup.notify();
  };
  const link = await openLink(replica, binding, hear);
  const { relay, signer } = link;
  let trusts: string[] = [];
  const beat = (online: boolean) => {
    trusts = trustedMachines(storage.store);
    return visiting ? undefined : sendHeartbeat(link, binding, { online, trusts });
  };
  const isCurrent = () => isDeepStrictEqual(bindingOf(storage)?.server, binding.server);
  try {
    relay.listen(hear);
    for (let due = 0; !signal.aborted && isCurrent(); await wakeup.wait(due - performance.now())) {
      const isDue = performance.now() >= due;
      if (isDue) due = performance.now() + (visiting ? VISITOR_LOOK_MS : HEARTBEAT_MS);
      if (mayHaveNews || isDue) {
        mayHaveNews = false;
        await pull(storage, relay);
        // Check the outbox and not the pull's count, since another process may have stored the new frames.
        if (!storage.store.outbox.isEmpty()) following.onChange();
      }
      if (isDue || !isDeepStrictEqual(trusts, trustedMachines(storage.store))) await beat(true);
      await publish(storage, relay, signer);
      following.onProgress();
    }
    const farewell = [isCurrent() && publish(storage, relay, signer), beat(false)];
    await Promise.race([Promise.allSettled(farewell), sleep(FAREWELL_MS, 0, { ref: false })]);
  } finally {
    await relay.close();
  }
}

async function sendHeartbeat(
  { relay, signer }: Link,
  binding: LiveBinding,
  news: Omit<Heartbeat, "workspace">,
) {
  const { sealHeartbeat } = await import("../wire/frame.js");
  await relay.beat(
    binding.machine,
    sealHeartbeat(signer, { workspace: binding.workspace, ...news }),
  );
}

/** A notice is remembered until somebody waits, so none is lost while the loop is busy. */
class Wakeup {
  #isNotified = false;
  #wake = () => {};

  readonly notify = (): void => {
    this.#isNotified = true;
    this.#wake();
  };

  async wait(ms?: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    if (!this.#isNotified) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (ms !== undefined) timer = setTimeout(resolve, Math.max(0, ms));
      });
    }
    clearTimeout(timer);
    // Wait a tick: a `change` event may fire before its commit, and one pass then serves several events.
    await new Promise(setImmediate);
    this.#isNotified = false;
  }
}
