import { isDeepStrictEqual } from "node:util";
import { type Provider, pause } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { type Credentials, providerKey, withoutProviderKeys } from "@troupe/models";
import type { HandedEnvironment } from "@troupe/workspace";
import {
  catalogueOf,
  differingVariables,
  handedEnvironment,
  maskKeys,
  type Storage,
} from "@troupe/workspace";
import type { Keyring } from "./keyring.js";

/** A command that found no host commits first. Its environment may take this long to reach a host after that. */
const ON_ITS_WAY_MS = 10_000;
const LOOK_MS = 20;

/**
 * Gives each operation the environment of the person's command that opened or last continued it. The
 * keys of its providers are taken out here, so no process of the operation inherits one.
 */
export class Environments {
  #own: HandedEnvironment | undefined;

  /** `hostEnv` is the environment of the command that started the host. */
  constructor(
    readonly storage: Storage,
    readonly keyring: Keyring,
    readonly hostEnv: Environment,
  ) {}

  /** The operation's environment, without provider keys. Undefined if the host has not been handed it. */
  known(operation: string): Environment | undefined {
    const whole = this.#handed(operation);
    return whole && this.#withoutKeys(operation, whole);
  }

  async of(operation: string, signal: AbortSignal): Promise<Environment> {
    return this.#withoutKeys(operation, await this.withKeys(operation, signal));
  }

  /** The key that the operation was given, or was lent by another workspace, or else the host's own. */
  keyFor(operation: string, provider: Provider): Credentials {
    const given = [this.#handed(operation), this.keyring.lent.get(operation), this.hostEnv];
    const key = providerKey(provider, ...given.filter((it) => it !== undefined));
    maskKeys(key);
    return key;
  }

  /** The keys of all the operation's providers. */
  keysOf(operation: string): Credentials {
    const providers = Object.values(this.#settingsOf(operation).providers ?? {});
    return Object.assign({}, ...providers.map((provider) => this.keyFor(operation, provider)));
  }

  #withoutKeys(operation: string, whole: Environment): Environment {
    const settings = this.#settingsOf(operation);
    if (!settings.providers) return whole;
    // The keys are about to leave the environment, where masking would find them, so they are registered here.
    maskKeys(this.keysOf(operation));
    return withoutProviderKeys(whole, settings);
  }

  /** Empty if the id is not a stored operation's, as for a workflow or a run, which have no frozen settings. */
  #settingsOf(operation: string): { providers?: Record<string, Provider> } {
    const { storage } = this;
    return storage.store.operations.versionOf(operation)
      ? catalogueOf(storage, operation).settings
      : {};
  }

  #handed(operation: string): Environment | undefined {
    const key = this.storage.store.environments.get(operation)?.key;
    return key === undefined ? this.hostEnv : this.keyring.environments.get(key)?.variables;
  }

  /**
   * The environment with its provider keys, for work that follows from the operation's. If it was lost with an earlier
   * host, this host's own is used, and the variables that differ are recorded.
   */
  async withKeys(operation: string, signal: AbortSignal): Promise<Environment> {
    const { storage } = this;
    const { clock, store } = storage;
    for (;;) {
      const known = this.#handed(operation);
      const chosen = store.environments.get(operation);
      if (known || !chosen || signal.aborted) return known ?? this.hostEnv;
      this.#own ??= handedEnvironment(this.hostEnv);
      if (chosen.key !== this.#own.key && Math.abs(clock.now() - chosen.chosenAt) < ON_ITS_WAY_MS) {
        await pause(clock, LOOK_MS, signal);
        continue;
      }
      const names = differingVariables(store.blobs.get(chosen.key), this.#own.digests);
      const differing = names.length > 0 ? names : null;
      if (!isDeepStrictEqual(differing, chosen.differing)) {
        storage.write(({ environments }) => {
          if (environments.get(operation)?.key === chosen.key)
            environments.set({ ...chosen, differing });
        });
      }
      return this.hostEnv;
    }
  }
}
