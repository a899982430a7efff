import { sha256 } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { withoutModelVariables } from "@troupe/models";
import type { Storage } from "../storage/storage.js";

/** These are set anew for each process, so they make no difference to what an operation runs. */
const SET_BY_SHELL = ["PWD", "OLDPWD", "SHLVL", "_", "NXS_GROUP_MARKS"];

/** An environment as a host is handed it. Only `digests` is ever stored, and `key` is the hash of that. */
export interface HandedEnvironment {
  key: string;
  variables: Record<string, string>;
  /** JSON: a short digest of each variable, by its name. */
  digests: string;
}

/** An environment without its session and its model credentials, for a process that is not ours. */
export function anonymous(env: Environment): Record<string, string> {
  const {
    NXC_SESSION: _session,
    NXC_WORKSPACE: _workspace,
    NXC_THREAD: _thread,
    NXC_AGENT: _agent,
    ...rest
  } = withoutModelVariables(env);
  return rest;
}

export function handedEnvironment(env: Environment): HandedEnvironment {
  const variables = anonymous(env);
  const names = Object.keys(variables)
    .filter((name) => !SET_BY_SHELL.includes(name))
    .sort();
  const digestOf = (name: string) => sha256(`${name}=${variables[name]}`).slice(-10);
  const digests = JSON.stringify(Object.fromEntries(names.map((name) => [name, digestOf(name)])));
  return { key: sha256(digests), variables, digests };
}

/** The names of the variables that are missing from one of the two environments, or differ in value. */
export function differingVariables(...digests: [string, string]): string[] {
  const [a, b] = digests.map((text) => JSON.parse(text));
  return Object.keys({ ...a, ...b })
    .filter((name) => a[name] !== b[name])
    .sort();
}

/** From here on the operation's processes get this environment. Call it inside `write`. */
export function chooseEnvironment(
  { store, clock }: Storage,
  operation: string,
  { key, digests }: HandedEnvironment,
): void {
  store.blobs.keep(key, () => digests);
  store.environments.set({ operation, key, chosenAt: clock.now(), differing: null });
}
