import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";

/** The service instance that the environment names, as `NAME` or `nexus-flow-NAME`. */
export function serviceInstance(env: Environment): string | undefined {
  const typed = env.NXS_SERVICE_INSTANCE?.trim();
  if (!typed) return undefined;
  const name = typed.replace(/^nexus-flow-/, "");
  if (/^[\w.-]+$/.test(name)) return name;
  throw new TroupeError(
    "validation",
    "invalid_service_instance",
    `NXS_SERVICE_INSTANCE cannot be ${JSON.stringify(typed)}. Use letters, digits, dots, hyphens and underscores, or unset it.`,
  );
}

/**
 * Our folder within `NXS_STATE_DIR`, with links resolved. The variable's own folder is never created,
 * so that a volume that was not mounted is noticed before anything is stored.
 */
export function stateVolume({ NXS_STATE_DIR: typed }: Environment): string | undefined {
  if (!typed) return undefined;
  if (isAbsolute(typed) && existsSync(typed) && statSync(typed).isDirectory())
    return join(realpathSync(typed), "troupe-state");
  const msg = `NXS_STATE_DIR is ${JSON.stringify(typed)}, which is not the absolute path of a folder that exists. Mount or create it, or unset the variable.`;
  throw new TroupeError("validation", "invalid_state_dir", msg);
}

/** A test of the team keeps its state in its own copy. */
export const volumeInUse = (env: Environment) => (env.NXS_TEST_HOME ? undefined : stateVolume(env));

/** The folder of what all workspaces on this machine share. It needs `NXS_STATE_DIR` or `HOME`. */
export function machineHome(env: Environment): string | undefined {
  const volume = volumeInUse(env);
  if (!volume) return userHome(env);
  const instance = serviceInstance(env);
  return join(volume, instance ? `machine-${instance}` : "machine");
}

function userHome(env: Environment): string | undefined {
  // `nxs test` sets it for all that runs in its copy.
  if (env.NXS_TEST_HOME) return env.NXS_TEST_HOME;
  const instance = serviceInstance(env);
  if (!env.HOME || !isAbsolute(env.HOME)) return undefined;
  return join(env.HOME, instance ? `.nexusflow-${instance}` : ".nexusflow");
}

/**
 * The user-level folder. A development build has one only under a named instance, so it never reads the
 * folder of the installed release.
 */
export function userFolder(
  env: Environment,
  development = isDevelopmentBuild(),
): string | undefined {
  if (development && !serviceInstance(env)) return undefined;
  const home = userHome(env);
  return home && join(home, "personas");
}

/** Whether this code runs from a source checkout: as it is, or bundled into a folder at its top. */
function isDevelopmentBuild(): boolean {
  const here = import.meta.url;
  return here.endsWith(".ts") || existsSync(new URL("../packages/engine/src/open.ts", here));
}

/** What one service instance keeps: the machine's key, its workspaces and its daemon. */
export function serviceFiles(env: Environment) {
  const home = machineHome(env);
  if (!home) {
    const msg =
      "Worktrees, this machine's key and its list of workspaces live under HOME, which is not set. Set it, or NXS_STATE_DIR.";
    throw new TroupeError("refused", "no_home", msg);
  }
  // Other programs use the folder under HOME too.
  const folder = volumeInUse(env) ? home : join(home, "troupe");
  return {
    folder,
    machineKey: join(folder, "machine.key"),
    workspaces: join(folder, "workspaces"),
    workspacesLock: join(folder, "workspaces.lock"),
    worktrees: join(folder, "worktrees"),
    environment: join(folder, "daemon.env"),
    lock: join(folder, "daemon.lock"),
    socket: join(folder, "daemon.sock"),
    log: join(folder, "daemon.log"),
  };
}
