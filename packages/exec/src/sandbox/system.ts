// Which sandbox this machine has, and what to do if it has none.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { formatDuration, oneLine, TroupeError } from "@troupe/core";
import { Child, type Environment } from "../process/child.js";
import { within } from "../process/shell.js";
import { ISOLATION } from "./bubblewrap.js";

const TURN_OFF =
  "Or write `sandbox: off` in nxs.yaml, and commands run with all your files and credentials.";
const APPARMOR = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

export const hasMounts = process.platform === "linux";
export const sandboxName = hasMounts ? "bubblewrap" : "Seatbelt";

/** How long a sandbox may take to start. */
export const START_MS = 60_000;

const unavailable = (cause: string, remedy: string) =>
  new TroupeError("refused", "sandbox_unavailable", `${cause} ${remedy} ${TURN_OFF}`);

/** A package manager puts a project's own programs on the `PATH`, and a persona may have written those. */
export function findProgram(name: string, { PATH = "/usr/bin:/bin" }: Environment) {
  return PATH.split(delimiter)
    .filter((folder) => isAbsolute(folder) && !/\/(node_modules|\.?venv)\//.test(folder))
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));
}

/** The program that makes a sandbox. Throws `sandbox_unavailable`. */
export function sandboxProgram(env: Environment): string {
  if (process.platform === "darwin") return "/usr/bin/sandbox-exec";
  if (!hasMounts) {
    throw unavailable(`There is no sandbox for ${process.platform}.`, "Use Linux or macOS.");
  }
  const program = findProgram("bwrap", env);
  if (program) return program;
  throw unavailable(
    "Commands run in a sandbox, which needs bubblewrap, and `bwrap` is not on the PATH.",
    "Install it, as with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.",
  );
}

/** Why a sandbox did not start, from what its program printed. */
function failedToStart(complaint: string): TroupeError {
  const cause = `The sandbox cannot start (${oneLine(complaint, 300)}).`;
  if (!/namespace|uid map|loopback|mount proc|slave/.test(complaint))
    return unavailable(cause, "Mend that.");
  return unavailable(
    cause,
    isAppArmorOn()
      ? "AppArmor restricts user namespaces here, as on Ubuntu 24.04. Give `bwrap` a profile that allows them: `nxs guide sandbox` has one."
      : "Allow user namespaces on this machine, or in this container: `nxs guide sandbox` says how.",
  );
}

const isAppArmorOn = () => existsSync(APPARMOR) && readFileSync(APPARMOR, "utf8").trim() === "1";

/**
 * Collects a starting sandbox's errors. The function that it returns ends a sandbox that has exited or is late, and says
 * why it did not start. Ending it comes first: if bubblewrap dies early, its child holds the output open for ever.
 */
export function watchStart(sandbox: Child): () => Promise<TroupeError> {
  const complaint = text(sandbox.process.stderr as Readable).catch(() => "");
  return async () => {
    const { exitCode, signalCode } = sandbox.process;
    const isLate = !sandbox.hasExited;
    await sandbox.end();
    if (isLate) return failedToStart(`it was not ready after ${formatDuration(START_MS)}`);
    const ending = signalCode ? `it was ended by ${signalCode}` : `it exited with ${exitCode}`;
    return failedToStart((await complaint).trim() || ending);
  };
}

const working = new Set<string>();

/** Starts an empty sandbox. Throws `sandbox_unavailable`, with the cause and both remedies. */
export async function checkSandbox(env: Environment): Promise<void> {
  const program = sandboxProgram(env);
  if (working.has(program)) return;
  const options = hasMounts ? ISOLATION : ["-p", "(version 1) (allow default)"];
  const trial = new Child(
    {
      shell: "/bin/sh",
      code: 'exec "$@"',
      args: ["sh", program, ...options, "/bin/sh", "-c", ":"],
    },
    { cwd: "/", env: {}, processes: { started() {}, ended() {} } },
    ["ignore", "ignore", "pipe"],
  );
  const failure = watchStart(trial);
  await within(once(trial.process, "exit"), { timeoutMs: START_MS });
  if (trial.process.exitCode !== 0) throw await failure();
  working.add(program);
}
