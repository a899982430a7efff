import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { errorCode, errorMessage, TroupeError } from "@troupe/core";
import { type Environment, runToSuccess } from "@troupe/exec";
import { daemonState, serviceFiles, writeWhole } from "@troupe/workspace";
import { definitionFor, managerFor } from "./platforms.js";
import { MARK, type Manager } from "./service.js";

export type ServiceStatus = Awaited<ReturnType<typeof status>>;

/** Longer than either manager gives a service to stop. */
const MANAGER_TIMEOUT_MS = 120_000;
const LOOK_MS = 100;

/** `running` comes from asking the daemon itself, whoever started it. */
export async function status(env: Environment, platform: string = process.platform) {
  const files = serviceFiles(env);
  const { name, file } = managerFor(env, platform);
  const daemon = await daemonState(env);
  return {
    name,
    file,
    installed: isOurs(file),
    running: daemon !== undefined,
    pid: daemon?.pid ?? null,
    has_key: daemon?.has_key ?? null,
    workspaces: daemon?.workspaces ?? [],
    environment_file: files.environment,
    log: files.log,
  };
}

/** Writes the service and starts it, in place of an earlier one. A first try that fails leaves none. */
export async function install(env: Environment, platform: string = process.platform) {
  const { content, ...definition } = definitionFor(env, platform);
  const manager = managerFor(env, platform);
  const { file } = manager;
  const replaced = isOurs(file);
  if (!replaced && existsSync(file)) {
    const msg = `${file} was not written by Troupe, and was left as it is. Move it away, or set NXS_SERVICE_INSTANCE.`;
    throw new TroupeError("conflict", "foreign_service", msg);
  }
  const files = serviceFiles(env);
  mkdirSync(files.folder, { recursive: true, mode: 0o700 });
  for (const own of [files.environment, files.log]) appendFileSync(own, "", { mode: 0o600 });

  if (replaced) await stop(manager, env);
  mkdirSync(dirname(file), { recursive: true });
  writeWhole(file, content, 0o644);
  try {
    await runAll(manager.start, env);
  } catch (error) {
    if (!replaced) rmSync(file);
    throw error;
  }
  return { ...definition, installed: true, log: files.log };
}

/** The environment file and the log stay. */
export async function uninstall(env: Environment, platform: string = process.platform) {
  const { environment: environment_file } = serviceFiles(env);
  const manager = managerFor(env, platform);
  const { name, file } = manager;
  const removed = isOurs(file);
  if (removed) {
    await stop(manager, env);
    rmSync(file);
    await runAll(manager.forget, env);
  }
  return { name, file, removed, environment_file };
}

const isOurs = (file: string) => existsSync(file) && readFileSync(file, "utf8").includes(MARK);

async function stop({ stop, isLoaded }: Manager, env: Environment): Promise<void> {
  if (!isLoaded) return runAll(stop, env);
  const loaded = () =>
    runAll([isLoaded], env).then(
      () => true,
      () => false,
    );
  if (!(await loaded())) return;
  await runAll(stop, env);
  const giveUp = performance.now() + MANAGER_TIMEOUT_MS;
  while (performance.now() < giveUp && (await loaded())) await sleep(LOOK_MS);
}

async function runAll(commands: string[][], env: Environment): Promise<void> {
  for (const command of commands) {
    try {
      await runToSuccess(command, { env, timeout: MANAGER_TIMEOUT_MS });
    } catch (error) {
      const cause =
        errorCode(error) === "ENOENT"
          ? `${command[0]} is not on PATH.`
          : errorMessage(error).trim();
      const msg = `${cause}\nUse a login session that has a service manager, or run \`nxsd\` under a supervisor of your own.`;
      throw new TroupeError("refused", "service_manager_failed", msg);
    }
  }
}
