import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { CommandOutcome } from "@troupe/composer";
import { toolTexts } from "@troupe/composer";
import { formatDuration } from "@troupe/core";
import { type Sandbox, sandboxFor } from "@troupe/declarations";
import { catalogueOf, identify, type OpenWorkspace, secretsOf } from "@troupe/workspace";
import { openShell } from "../sandbox/index.js";
import { governingPaths } from "../turn/access.js";
import { groupRecordIn, shellEnvironment } from "../turn/shell.js";
import { CheckLog } from "./check-log.js";
import type { Worktrees } from "./worktrees.js";

export interface Declared {
  operation: string;
  /** The step's own, if it has one. */
  sandbox?: Sandbox | undefined;
  /** For a worktree that is not on record yet. */
  names?: { branch: string; base: string };
  signal: AbortSignal;
}

/** The shell of a declaration's command. It has no session, and its `nxc` reads the workspace all the same. */
export function commandShell(worktrees: Worktrees, place: OpenWorkspace, declared: Declared) {
  const { storage, workingCopy } = place;
  const { operation, signal } = declared;
  const catalogue = catalogueOf(storage, operation);
  const { branch, base } = declared.names ?? worktrees.stateOf(operation) ?? {};
  const { NXC_SESSION: _, ...rest } = shellEnvironment(storage, place.env, "");
  const env = { ...rest, NXC_THREAD: operation, NXC_BRANCH: branch ?? "", NXC_BASE: base ?? "" };
  return openShell(
    place,
    {
      operation,
      settings: sandboxFor(declared, catalogue.settings),
      worktree: branch ? { path: worktrees.pathOf(operation), branch } : undefined,
      mayWrite: true,
      governing: governingPaths(place, catalogue),
      needed: [],
      // A declared command may build what no persona may edit.
      deny: { read: catalogue.settings.deny ?? [], write: [] },
      caller: () => worktrees.senderFor(identify(storage, env)),
    },
    {
      cwd: workingCopy,
      env,
      processes: groupRecordIn(storage),
      signal,
      gap: toolTexts.bash.middleCut,
      filter: secretsOf(place, catalogue.settings).filter,
    },
  );
}

/** Runs a declared command to its end, with its output in the log `name`. Whatever it started ends with it. */
export async function runLogged(
  worktrees: Worktrees,
  place: OpenWorkspace,
  declared: Declared & { command: string; timeoutMs: number; name: string },
): Promise<CommandOutcome & { exitCode: number | null }> {
  const { storage } = place;
  const { command, timeoutMs, name } = declared;
  storage.checkInPlace();
  mkdirSync(storage.files.checkLogs, { recursive: true });
  const log = new CheckLog(join(storage.files.checkLogs, `${name}.log`));
  const shell = commandShell(worktrees, place, declared);
  const { ending } = await shell
    .run(command, timeoutMs, (text) => log.add(text))
    .finally(() => shell.close())
    .finally(() => log.close());
  const exitCode = ending.kind === "exited" ? ending.code : null;
  const cutShort =
    ending.kind === "timed_out"
      ? `overran ${formatDuration(timeoutMs)} and was killed`
      : "was killed";
  const problem =
    exitCode === 0 ? undefined : exitCode === null ? cutShort : `exited with ${exitCode}`;
  const output = problem ? log.startAndEnd() : "";
  return { command, problem, exitCode, log: log.file, isLogCut: log.isCut, output };
}
