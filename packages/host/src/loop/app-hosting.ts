import { existsSync } from "node:fs";
import { pause, TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { modelVariables } from "@troupe/models";
import { type QueuedEffect, tryLock } from "@troupe/store";
import {
  backgroundLauncher,
  type Caller,
  catalogueOf,
  type Launcher,
  type LocalHost,
  lackedBy,
  nudge,
  type OpenWorkspace,
  type Storage,
  secretsOf,
  waitForHangUp,
} from "@troupe/workspace";
import { type Log, logTo, thrown } from "../monitor/log.js";
import type { App } from "../turn/runtimes.js";
import type { HostFactory } from "./host.js";
import { Keyring } from "./keyring.js";
import { keepTrying } from "./retry.js";
import { greetSuccessor, runLocked } from "./serve.js";

const RETRY_MS = 20;
const PATIENCE_MS = 60_000;

/** Makes an app that brings tools or a runtime the workspace's host, until it is closed. */
export async function hostApp(
  workspace: OpenWorkspace,
  caller: Caller,
  makeHost: HostFactory,
  { offers, logger }: Pick<App, "offers" | "logger">,
): Promise<Launcher> {
  if (caller.kind === "session") {
    const msg =
      "A session cannot bring tools or a runtime, because that would stop the host that runs it. Open a workspace of its own, without NXC_SESSION and NXC_WORKSPACE.";
    throw new TroupeError("refused", "session_may_not_host", msg);
  }
  const { storage, env } = workspace;
  const log = logTo(logger, storage, secretsOf(workspace, {}));
  const hosting = new AppHosting(storage, env, makeHost, offers, log);
  await hosting.start().catch(async (error) => {
    await hosting.close().catch(() => {});
    throw error;
  });
  return hosting;
}

class AppHosting implements Launcher {
  host: LocalHost | undefined;
  readonly #keyring = new Keyring();
  readonly #closing = new AbortController();
  #serving: Promise<void> | undefined;
  #failure: unknown;

  constructor(
    readonly storage: Storage,
    readonly env: Environment,
    readonly makeHost: HostFactory,
    readonly offers: readonly string[],
    readonly log: Log,
  ) {
    this.#keyring.pin(modelVariables(env));
  }

  /** Resolves once this process is the host, or is next in line behind another app. */
  start(): Promise<void> {
    const { storage } = this;
    // A host keeps the store that it starts with, so the database has to exist by then.
    storage.write(() => {});
    return new Promise((settled, failed) => {
      this.#serving = keepTrying(() => this.#serve(settled), {
        clock: storage.clock,
        signal: this.#closing.signal,
        onFailure: (error, retry_ms) => {
          this.log("error", {
            event: "host_failed",
            msg: "The host failed.",
            ...thrown(error),
            retry_ms,
          });
          this.#failure = error;
          failed(error);
        },
      });
    });
  }

  /** Starts nothing, since the app is the host. If hosting has failed, this throws that failure to the caller. */
  launch(): void {
    if (this.#failure !== undefined) throw this.#failure;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#serving;
    const { storage } = this;
    const { outbox, environments, notifyCursors } = storage.store;
    const hasWork = !outbox.isEmpty() || environments.awaitedKeys().length > 0;
    const hasUnsent = notifyCursors.needHost(storage.clock.now());
    if (!hasWork && !hasUnsent) return;
    if (existsSync(storage.files.daemonSocket) && (await greetSuccessor(storage, this.#keyring)))
      return;
    if (hasUnsent || hasWorkWithoutApp(storage))
      backgroundLauncher(storage, this.env).launch(this.#keyring.supplies);
  }

  async #serve(settled: () => void): Promise<void> {
    const { signal } = this.#closing;
    const lock = await this.#takeLock(settled);
    if (!lock) return;
    this.#failure = undefined;
    const onHost = (host: LocalHost | undefined) => {
      this.host = host;
      settled();
    };
    const host = this.makeHost({ keyring: this.#keyring, staysWhenIdle: true });
    await runLocked(host, { signal, onHost }).finally(lock.release);
  }

  /** Asks the current host to give up the lock. Another app's host does not, so this waits for it to leave. */
  async #takeLock(onWaiting: () => void) {
    const { files, clock } = this.storage;
    const { signal } = this.#closing;
    let giveUp = clock.now() + PATIENCE_MS;
    while (!signal.aborted) {
      const lock = tryLock(files.hostLock);
      if (lock) return lock;
      const holder = await nudge(files.hostSocket, {
        credentials: {},
        replace: false,
        takeOver: true,
      });
      if (holder?.offers?.length) {
        onWaiting();
        await waitForHangUp(files.hostSocket, signal);
        giveUp = clock.now() + PATIENCE_MS;
      } else if (clock.now() > giveUp) throw notGivenWay(holder?.pid);
      await pause(clock, RETRY_MS, signal);
    }
    return undefined;
  }
}

/**
 * Whether a host without an app has work. A time-out or a place in line does not count while its operation can only
 * wait for an app.
 */
function hasWorkWithoutApp(storage: Storage): boolean {
  const { operations, outbox, leases } = storage.store;
  const needsApp = (operation: string, only?: string) =>
    operations
      .load(operation)
      .sessions.values()
      .filter(({ id, phase }) => (only ? id === only : phase !== "idle"))
      .some((session) => lackedBy([], catalogueOf(storage, operation), session).length > 0);
  const canRun = ({ operation, effect }: QueuedEffect) => {
    if (effect.kind === "run-turn") return !needsApp(operation, effect.session);
    return effect.kind !== "check-time" || !needsApp(operation);
  };
  const isInLine = leases.places().some(({ id, lease }) => lease === "wanted" && !needsApp(id));
  return isInLine || outbox.pending().some(canRun);
}

function notGivenWay(pid: number | undefined): TroupeError {
  const who = pid === undefined ? "is silent" : `(process ${pid}) does not give way`;
  const msg = `The workspace's host ${who}. End that process and try again. No message is lost.`;
  return new TroupeError("conflict", "host_busy", msg);
}
