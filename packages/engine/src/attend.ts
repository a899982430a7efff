import { setTimeout as sleep } from "node:timers/promises";
import { errorMessage, pause, systemClock, TroupeError } from "@troupe/core";
import { greetHost, greetSuccessor, type Keyring, keepTrying, runLocked } from "@troupe/host";
import type { LogEntry, LogLevel } from "@troupe/host/api";
import { NO_APP, USUAL_GRACE_MS } from "@troupe/host/app";
import { tryLock } from "@troupe/store";
import { replicate } from "@troupe/sync/replication";
import { listen, type OpenWorkspace, waitForHangUp } from "@troupe/workspace";
import { hostFactory } from "./handlers.js";
import { schedulerFor } from "./scheduler.js";

export interface Attending {
  keyring: Keyring;
  signal: AbortSignal;
  log(event: string, details?: Record<string, unknown>): void;
  onRole(role: "hosting" | "waiting"): void;
}

const FIRST_LOOK_MS = 20;
const SLOWEST_LOOK_MS = 2000;
/** How soon the daemon notices an edit of the schedules, a change of the clock or a wake from sleep. */
const SCHEDULES_LOOK_MS = 5000;

/** The daemon's work in one workspace: it hosts, replicates and fires schedules until the signal, and hears of every commit. */
export async function attend(workspace: OpenWorkspace, attending: Attending): Promise<void> {
  const { storage } = workspace;
  const lock = tryLock(storage.files.daemonLock);
  if (!lock) {
    const msg =
      "The daemon of another service instance attends this workspace. Stop one of the two.";
    throw new TroupeError("conflict", "attended_elsewhere", msg);
  }
  storage.notifiesDaemon = false;
  // A daemon that is told to stop does not wait for a lock.
  const stopWaiting = () => {
    storage.outwaitsLocks = false;
  };
  storage.outwaitsLocks = !attending.signal.aborted;
  attending.signal.addEventListener("abort", stopWaiting);
  try {
    // A host keeps the store that it starts with, so the database has to exist by then.
    storage.write(() => {});
    const changed = () => storage.events.emit("change");
    const socket = await listen(storage.files.daemonSocket, changed, changed);
    await hostAndReplicate(workspace, attending).finally(socket.close);
  } finally {
    attending.signal.removeEventListener("abort", stopWaiting);
    lock.release();
  }
}

/** A failure of replication or of the schedules leaves the sessions running. */
async function hostAndReplicate(workspace: OpenWorkspace, attending: Attending): Promise<void> {
  const { storage } = workspace;
  const { keyring, log } = attending;
  const hostEnded = new AbortController();
  const { signal } = hostEnded;
  const onChange = () => void greetHost(storage, keyring);
  const replicating = keepTrying(() => replicate(workspace, { signal, log, onChange }), {
    clock: storage.clock,
    signal,
    onFailure: (error, retry_ms) => log("sync_failed", { error: errorMessage(error), retry_ms }),
  });
  const scheduling = followSchedules(workspace, { log, signal });
  try {
    await hostWhenFree(workspace, attending);
  } finally {
    hostEnded.abort();
    await Promise.all([replicating, scheduling]);
  }
}

async function followSchedules(
  workspace: OpenWorkspace,
  { log, signal }: Pick<Attending, "log" | "signal">,
): Promise<void> {
  const { clock } = workspace.storage;
  const scheduler = schedulerFor(workspace, log);
  async function follow(): Promise<void> {
    while (!signal.aborted) {
      const untilNext = (await scheduler.look()) - clock.now();
      // Sleep for a duration and not until an instant, which would take longer if the clock were set back.
      const ms = Math.max(1, Math.min(untilNext, SCHEDULES_LOOK_MS));
      await sleep(ms, undefined, { signal }).catch(() => {});
    }
  }
  await keepTrying(follow, {
    clock,
    signal,
    onFailure: (error, retry_ms) =>
      log("schedules_failed", { error: errorMessage(error), retry_ms }),
  });
}

async function hostWhenFree(
  workspace: OpenWorkspace,
  { keyring, signal, log, onRole }: Attending,
): Promise<void> {
  const { storage } = workspace;
  const at =
    (level: LogLevel) =>
    ({ event, ...details }: LogEntry) =>
      log(event, { level, ...details });
  const logger = { info: at("info"), warn: at("warn"), error: at("error") };
  const app = { ...NO_APP, graceMs: USUAL_GRACE_MS, logger };
  let lookMs = FIRST_LOOK_MS;
  while (!signal.aborted) {
    const lock = tryLock(storage.files.hostLock);
    if (lock) {
      const onHost = (host: unknown) => host && onRole("hosting");
      const host = hostFactory(workspace, app)({ keyring, staysWhenIdle: true });
      await runLocked(host, { signal, onHost }).finally(lock.release);
      if (signal.aborted) return;
      // The host has handed its role to an app.
      await greetSuccessor(storage, keyring);
    }
    onRole("waiting");
    if (await greetHost(storage, keyring)) {
      await waitForHangUp(storage.files.hostSocket, signal);
      lookMs = FIRST_LOOK_MS;
    }
    // A lock holder that does not answer is probably starting or leaving, so retry soon, then back off.
    await pause(systemClock, lookMs, signal);
    lookMs = Math.min(2 * lookMs, SLOWEST_LOOK_MS);
  }
}
