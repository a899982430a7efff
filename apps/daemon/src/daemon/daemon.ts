import { mkdirSync, watch } from "node:fs";
import { type Clock, errorMessage, pause, systemClock, TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { rotateLog } from "@troupe/host";
import { hasCredentials, modelVariables } from "@troupe/models";
import { tryLock } from "@troupe/store";
import { registeredWorkspaces } from "@troupe/sync/registrations";
import { type DaemonState, daemonState, listen, Storage, serviceFiles } from "@troupe/workspace";
import { readEnvironmentFile } from "@troupe/workspace/environment-file";
import { AttendedWorkspace } from "./attended-workspace.js";
import { type Log, SecretFilter } from "./log.js";

/** A registration is noticed at once, but a moved or deleted workspace is found only by a rescan. */
const RESCAN_MS = 10_000;

/** Attends every workspace that is registered with one service instance. */
export class Daemon {
  readonly #files: ReturnType<typeof serviceFiles>;
  readonly #env: Environment = {};
  readonly #attended = new Set<AttendedWorkspace>();
  readonly #secrets = new SecretFilter();
  #rest = new AbortController();
  readonly #rescan = () => this.#rest.abort();
  /** Never gives a secret away. */
  readonly log: Log;

  constructor(
    readonly inherited: Environment,
    log: Log,
    readonly clock: Clock = systemClock,
  ) {
    this.#files = serviceFiles(inherited);
    this.#secrets.learn(inherited);
    this.log = (event, details = {}) => log(event, this.#secrets.clean(details));
  }

  /** Resolves after the signal, once every session has stopped where the next start continues it. */
  async run(signal: AbortSignal): Promise<void> {
    mkdirSync(this.#files.workspaces, { recursive: true, mode: 0o700 });
    const lock = tryLock(this.#files.lock);
    if (!lock) throw alreadyRunning(await daemonState(this.inherited));
    Storage.sharesProcess = true;
    try {
      this.#readEnvironment();
      const socket = await listen(this.#files.socket, () => this.#state());
      this.log("started", { pid: process.pid, has_key: this.#state().has_key });
      await this.#work(signal).finally(socket.close);
      this.log("stopped");
    } finally {
      lock.release();
    }
  }

  /** Reads the list of workspaces and the environment file again. No session is interrupted. */
  reload(): void {
    try {
      this.#readEnvironment();
      for (const it of this.#attended) it.takeNewCredentials();
      this.log("reloaded", { has_key: this.#state().has_key });
    } catch (error) {
      this.log("reload_failed", { error: errorMessage(error) });
    }
    this.#rescan();
  }

  async #work(signal: AbortSignal): Promise<void> {
    const watcher = watch(this.#files.workspaces, this.#rescan).on("error", this.#rescan);
    signal.addEventListener("abort", this.#rescan);
    try {
      while (!signal.aborted) {
        this.#rest = new AbortController();
        await this.#followList().catch((error) =>
          this.log("list_failed", { error: errorMessage(error) }),
        );
        this.#rotateLog();
        await pause(this.clock, RESCAN_MS, this.#rest.signal);
      }
    } finally {
      watcher.close();
      signal.removeEventListener("abort", this.#rescan);
      await Promise.all([...this.#attended].map((it) => it.leave()));
    }
  }

  #rotateLog(): void {
    try {
      rotateLog(this.#files.log);
    } catch {
      // A full disk is no reason to stop the sessions, and saying so would only lengthen the log.
    }
  }

  async #followList(): Promise<void> {
    const listed = registeredWorkspaces(this.inherited);
    const attended = [...this.#attended];
    const gone = attended.filter((it) => !listed.some((entry) => it.serves(entry)));
    const added = listed.filter((entry) => !attended.some((it) => it.serves(entry)));
    for (const it of gone) this.#attended.delete(it);
    await Promise.all(gone.map((it) => it.leave()));
    const surroundings = { env: this.#env, clock: this.clock, log: this.log };
    for (const entry of added) this.#attended.add(new AttendedWorkspace(entry, surroundings));
  }

  /** The file wins, except that it cannot move the daemon to another home or make it a session. */
  #readEnvironment(): void {
    const { variables, warning } = readEnvironmentFile(this.#files.environment);
    const { HOME, NXS_SERVICE_INSTANCE, NXS_STATE_DIR } = this.inherited;
    for (const name of Object.keys(this.#env)) delete this.#env[name];
    Object.assign(this.#env, this.inherited, variables, {
      HOME,
      NXS_SERVICE_INSTANCE,
      NXS_STATE_DIR,
    });
    delete this.#env.NXC_SESSION;
    delete this.#env.NXC_WORKSPACE;
    this.#secrets.learn(variables);
    if (warning) this.log("environment_exposed", { error: warning });
  }

  #state(): DaemonState {
    return this.#secrets.clean({
      pid: process.pid,
      has_key: hasCredentials(modelVariables(this.#env)),
      workspaces: [...this.#attended].map((it) => it.state),
    });
  }
}

function alreadyRunning(other: DaemonState | undefined): TroupeError {
  const which = other ? ` as process ${other.pid}` : "";
  const msg = `A daemon is already running${which}. Stop it, or set NXS_SERVICE_INSTANCE to run a separate one.`;
  return new TroupeError("conflict", "daemon_running", msg);
}
