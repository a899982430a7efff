import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { DIST } from "../../checkout/paths.mjs";
import { timed } from "./measure.mjs";

/** Keeps the peers from reporting their use, and from looking for updates. */
export const QUIET = {
  DO_NOT_TRACK: "1",
  DISABLE_TELEMETRY: "1",
  NO_UPDATE_NOTIFIER: "1",
  LANGSMITH_TRACING: "false",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
};

/**
 * Runs Node in a rig's folder and environment, and resolves to its stdout. The output goes through a file, because one
 * of the compared programs exits before it has flushed a long list to a pipe.
 */
export async function node({ root, env }, ...args) {
  const file = join(env.HOME, "stdout");
  const stdout = openSync(file, "w");
  const options = { cwd: root, env: { ...env, ...QUIET } };
  const child = spawn(process.execPath, args, { ...options, stdio: ["ignore", stdout, "pipe"] });
  closeSync(stdout);
  const [errors, [code]] = await Promise.all([
    text(/** @type {any} */ (child.stderr)),
    once(child, "exit"),
  ]);
  if (code !== 0) throw new Error(`node ${args.join(" ")} failed: ${errors}`);
  return readFileSync(file, "utf8");
}

export const nxc = (rig, ...args) => node(rig, join(DIST, "nxc.js"), ...args);

/** The baseline for work that starts a process. */
export const bareNode = (rig) => timed(() => node(rig, "-e", "0"));
export const besideBareNode = (value) => ({ name: "`node -e 0`", value });
