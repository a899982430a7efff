import { statSync } from "node:fs";
import { type Clock, TroupeError } from "@troupe/core";
import { attend } from "@troupe/engine/attend";
import type { Environment } from "@troupe/exec";
import { Keyring, keepTrying } from "@troupe/host";
import { modelVariables } from "@troupe/models";
import { mayBePresent, type Registration } from "@troupe/sync/registrations";
import {
  explainFailure,
  notify,
  stateFiles,
  type WorkspaceState,
  workspaceAt,
} from "@troupe/workspace";
import type { Log } from "./log.js";

export interface Surroundings {
  /** One object for all workspaces, which a reload changes in place. */
  env: Environment;
  clock: Clock;
  log: Log;
}

/** One workspace that the daemon attends. After a failure it tries again. */
export class AttendedWorkspace {
  #state: Pick<WorkspaceState, "state" | "error"> | undefined;
  readonly #keyring = new Keyring();
  readonly #leaving = new AbortController();
  readonly #folder: number | undefined;
  readonly #done: Promise<void>;

  constructor(
    readonly workspace: Registration,
    readonly surroundings: Surroundings,
  ) {
    const files = stateFiles(workspace.root, surroundings.env);
    this.#folder = stateFolderId(workspace.root, surroundings.env);
    this.#keyring.pin(modelVariables(surroundings.env));
    this.#done = keepTrying(() => this.#attend(), {
      clock: surroundings.clock,
      signal: this.#leaving.signal,
      onFailure: (failure, retry_ms) => {
        const { code, message: error } = explainFailure(failure, files);
        this.#state = { state: "failing", error };
        this.#log("workspace_failed", { code, error, retry_ms });
      },
    });
  }

  get state(): WorkspaceState {
    return { ...this.workspace, state: "waiting", ...this.#state };
  }

  /** False if the state folder was deleted and made anew, since this object then holds deleted files. */
  serves({ name, root }: Registration): boolean {
    const { workspace } = this;
    return (
      name === workspace.name &&
      root === workspace.root &&
      stateFolderId(root, this.surroundings.env) === this.#folder
    );
  }

  /** Sessions that waited for a key start now. */
  takeNewCredentials(): void {
    this.#keyring.pin(modelVariables(this.surroundings.env));
    void notify(stateFiles(this.workspace.root, this.surroundings.env).daemonSocket);
  }

  async leave(): Promise<void> {
    this.#leaving.abort();
    await this.#done;
    this.#log("workspace_left");
  }

  /** Each try opens the database anew, since a person may have restored it. */
  async #attend(): Promise<void> {
    const { env, clock } = this.surroundings;
    const { name, root } = this.workspace;
    // Opening it would make its folder again, or serve whatever has been put in its place.
    if (!mayBePresent(env, this.workspace)) {
      const msg = `${name} is no longer in ${root}. If it has moved, run \`nxs name\` where it is now.`;
      throw new TroupeError("not_found", "workspace_gone", msg);
    }
    const workspace = workspaceAt(root, env, { clock });
    try {
      await attend(workspace, {
        keyring: this.#keyring,
        signal: this.#leaving.signal,
        log: (event, details) => this.#log(event, details),
        onRole: (state) => {
          if (state !== this.#state?.state) this.#log(state, { root });
          this.#state = { state };
        },
      });
    } finally {
      workspace.storage.close();
    }
  }

  #log(event: string, details?: Record<string, unknown>): void {
    this.surroundings.log(event, { workspace: this.workspace.name, ...details });
  }
}

function stateFolderId(root: string, env: Surroundings["env"]): number | undefined {
  return statSync(stateFiles(root, env).own, { throwIfNoEntry: false })?.ino;
}
