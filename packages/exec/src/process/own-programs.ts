// The programs that Troupe runs for its own ends. No model or declaration chooses their arguments.

import { execFile, spawn, spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Environment } from "./child.js";
import { INDEPENDENT } from "./marks.js";

interface Place {
  cwd: string;
  env: Environment;
}

/** A program of this build. The bundle is one flat folder. */
export const programFile = (name: string): string =>
  fileURLToPath(new URL(`./${name}.js`, import.meta.url));

/** Starts a program of this build that outlives this process and its turn. Its output is appended to `log`. */
export function startDetached(
  [name, ...args]: [string, ...string[]],
  { cwd, env, input, log }: Place & { input: string; log: string },
  onExit: (code: number | null, signal: NodeJS.Signals | null) => void,
): void {
  const output = openSync(log, "a", 0o600);
  const child = spawn(process.execPath, [programFile(name), ...args], {
    cwd,
    env: { ...env, ...INDEPENDENT },
    detached: true,
    stdio: ["pipe", output, output],
  });
  closeSync(output);
  child.stdin?.on("error", () => {}).end(input);
  child.once("error", () => onExit(child.exitCode, null));
  child.once("exit", onExit).unref();
}

/** Rejects with what the program has said, unless it succeeds. */
export async function runToSuccess(
  [program = "", ...args]: readonly string[],
  options: { env: Environment; timeout: number },
): Promise<void> {
  await promisify(execFile)(program, args, options);
}

/** What git prints, or undefined if it fails or is not installed. */
export function gitOutput(args: string[], { cwd, env }: Place): string | undefined {
  const options = { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { status, stdout } = spawnSync("git", args, options);
  return status === 0 ? stdout : undefined;
}

/** Like `gitOutput` but async, for a command that may take long in a large repository. */
export function gitOutputLater(
  args: string[],
  options: Place & { timeout?: number },
): Promise<string | undefined> {
  return promisify(execFile)("git", args, { ...options, maxBuffer: 2 ** 28 }).then(
    ({ stdout }) => stdout,
    () => undefined,
  );
}
