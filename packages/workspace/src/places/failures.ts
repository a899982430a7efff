import { accessSync, constants, existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { errorCode, errorMessage, TroupeError } from "@troupe/core";
import { isWritable } from "@troupe/exec";
import type { StateFiles } from "./state-folder.js";

/** System failures that a person can fix: a pattern for the system's codes, our code, and the message. */
const KNOWN: [RegExp, string, string][] = [
  [
    /^(EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN|PERM).*)$/,
    "workspace_not_writable",
    "NO_ACCESS",
  ],
  [
    // `SQLITE_IOERR_SHMSIZE` is here because even a reader has to grow the index of the write-ahead log.
    /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/,
    "disk_full",
    "The disk is full. What was stored before is safe. Free some space and try again.",
  ],
  [
    /^SQLITE_IOERR/,
    "disk_failure",
    "The disk refused a read or write of DATABASE. Check that it is not full, and try again.",
  ],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    "database_damaged",
    "DATABASE is damaged, and was left as it is. Move it and its -wal and -shm files away, and restore a backup or start afresh: `nxc guide backup` says how.",
  ],
  [
    /^SQLITE_BUSY/,
    "database_busy",
    "Another process has kept DATABASE locked. End it, or try again.",
  ],
  [/^(ENOTDIR|EEXIST)$/, "workspace_not_writable", "A file stands where Troupe needs a folder."],
];

const knownAs = (code = "") => KNOWN.find(([pattern]) => pattern.test(code));

/** Any failure as a `TroupeError` that names its cause. `place` is a workspace's files, or else its name. */
export function explainFailure(error: unknown, place: StateFiles | string): TroupeError {
  if (error instanceof TroupeError) return error;
  const found = knownAs(isReadOnlyDisk(error) ? "EROFS" : errorCode(error));
  if (!found)
    return new TroupeError("internal", "unexpected", errorMessage(error), { cause: error });
  const [, code, advice] = found;
  const files = typeof place === "string" ? undefined : place;
  const database = files?.volume ? files.database : files && relative(files.root, files.database);
  const text = advice
    .replace("DATABASE", () => database ?? "workspace.db")
    .replace("NO_ACCESS", () => noAccess(error, files));
  const msg = `${files?.root ?? place}: ${text} (${errorMessage(error)})`;
  return new TroupeError("refused", code, msg, { cause: error });
}

/** On a read-only file system, Node's recursive `mkdir` fails with ENOENT. */
function isReadOnlyDisk(error: unknown): boolean {
  if (errorCode(error) !== "ENOENT") return false;
  const { syscall, path } = error as NodeJS.ErrnoException;
  return syscall === "mkdir" && path !== undefined && !isWritable(obstacleAt(path));
}

/** Where the state is kept unless `NXS_STATE_DIR` is set. */
const USUAL_STATE = /\/(\.nxs|\.nexusflow[^/]*|\.git\/(.+\/)?troupe)(\/|$)/;

function noAccess(error: unknown, files: StateFiles | undefined): string {
  const { path, dest } = error as { path?: string; dest?: string };
  // SQLite names no file.
  const wanted = dest ?? path ?? (errorCode(error)?.startsWith("SQLITE") && files?.database);
  if (!wanted) return "Troupe was refused access.";
  const advice = USUAL_STATE.test(wanted)
    ? ", or set NXS_STATE_DIR to a folder in which Troupe may keep its state"
    : "";
  return `${obstacleAt(wanted)} is read-only, or closed to this user. Change that${advice}.`;
}

/** The path itself if it exists and access is denied, or else the nearest existing folder above it. */
function obstacleAt(path: string): string {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
  } catch {
    if (existsSync(path)) return path;
  }
  let folder = dirname(resolve(path));
  while (!existsSync(folder)) folder = dirname(folder);
  return folder;
}

/** A host whose disk fails cannot write to its log either, so it reports the cause in its exit code. */
const HOST_EXITS = new Map([
  [74, "SQLITE_IOERR"],
  [75, "ENOSPC"],
]);

export function hostExitCode(error: unknown): number {
  const cause = knownAs(errorCode(error));
  return [...HOST_EXITS].find(([, code]) => knownAs(code) === cause)?.[0] ?? 1;
}

/** Why hosts keep failing, given how the last one exited. */
export function hostFailure(exitCode: number | null, files: StateFiles): TroupeError {
  const code = HOST_EXITS.get(exitCode ?? 1);
  if (code) return explainFailure(Object.assign(new Error("the host cannot run"), { code }), files);
  const msg = `The host keeps failing, and ${files.hostLog} says why. No message is lost.`;
  return new TroupeError("internal", "host_failed", msg);
}
