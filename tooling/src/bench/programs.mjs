import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { DIST } from "../checkout.mjs";
import { timed } from "./measure.mjs";

/** Keeps the peers from reporting their use, and from looking for updates. */
export const QUIET = {
  DO_NOT_TRACK: "1",
  DISABLE_TELEMETRY: "1",
  NO_UPDATE_NOTIFIER: "1",
  LANGSMITH_TRACING: "false",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
};

/** Runs Node in a rig's folder and environment. Resolves to its stdout, if it exits with 0. */
export async function node({ root, env }, ...args) {
  const options = { cwd: root, env: { ...env, ...QUIET }, maxBuffer: Number.POSITIVE_INFINITY };
  return (await promisify(execFile)(process.execPath, args, options)).stdout;
}

export const nxc = (rig, ...args) => node(rig, join(DIST, "nxc.js"), ...args);

/** The yardstick for anything that starts a process, or might have. */
export const bareNode = (rig) => timed(() => node(rig, "-e", "0"));
export const besideBareNode = (value) => ({ name: "`node -e 0`", value });
