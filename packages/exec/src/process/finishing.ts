// Programs that are left to finish when their host dies, because half of their work is worse than all
// of it: git in the middle of a checkout, for one. The next host waits for them.

import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "@troupe/core";
import type { Environment } from "./child.js";
import { type Finished, type LaunchOptions, launcherFor } from "./launcher.js";
import { INDEPENDENT } from "./marks.js";
import { everyProcess } from "./process-table.js";

const VARIABLE = "NXS_RUNS_FOR";
const POLL_MS = 50;

/**
 * Appends the parent's pid, to tell the program from a helper that it leaves running, such as ssh-agent or gpg-agent.
 */
const START = `export ${VARIABLE}="$${VARIABLE}:$$"`;

interface FinishingOptions extends LaunchOptions {
  env: Environment;
  /** The name under which `waitForFinishing` finds it. */
  owner: string;
}

/** Runs a program in a session without a terminal, so it cannot ask questions. */
export function runFinishing(
  command: readonly string[],
  { env, owner, ...options }: FinishingOptions,
): Promise<Finished> {
  const marked = { ...env, ...INDEPENDENT, [VARIABLE]: sha256(owner) };
  return launcherFor(marked, START).run(command, options);
}

/** Waits for what other processes started for this owner, or until the time is up. Ends nothing. */
export async function waitForFinishing(owner: string, timeoutMs: number): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  const mark = `${VARIABLE}=${sha256(owner)}`;
  while (performance.now() < deadline) {
    const isBusy = (await everyProcess()).some(({ parent, environment }) =>
      environment.includes(`${mark}:${parent}`),
    );
    if (!isBusy) return;
    await sleep(POLL_MS);
  }
}
