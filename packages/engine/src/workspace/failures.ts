import { errorCode, errorMessage, TroupeError } from "@troupe/core";

/** Failures of the machine that a person can mend: the codes they come with, ours, and what to say. */
const KNOWN: [RegExp, string, string][] = [
  [
    /^(EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN|PERM).*)$/,
    "workspace_not_writable",
    "Troupe keeps its state in .nxs/ and has no access there. Check that the folder is yours and is not read-only.",
  ],
  [
    /^(ENOSPC|EDQUOT|SQLITE_FULL)$/,
    "disk_full",
    "The disk is full. What was stored before is safe. Free some space and try again.",
  ],
  [
    /^SQLITE_IOERR/,
    "disk_failure",
    "The disk refused a read or write of .nxs/workspace.db. Check that it is not full, and try again.",
  ],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    "database_damaged",
    ".nxs/workspace.db is damaged, and was left as it is. Restore a backup, or move it away to start afresh.",
  ],
  [
    /^SQLITE_BUSY/,
    "database_busy",
    "Another process has kept .nxs/workspace.db locked. End it, or try again.",
  ],
  [/^(ENOTDIR|EEXIST)$/, "workspace_not_writable", "A file stands where Troupe needs a folder."],
];

/** Any failure as a `TroupeError` that names its cause. */
export function explainFailure(error: unknown, root: string): TroupeError {
  if (error instanceof TroupeError) return error;
  const found = KNOWN.find(([pattern]) => pattern.test(errorCode(error) ?? ""));
  if (!found)
    return new TroupeError("internal", "unexpected", errorMessage(error), { cause: error });
  const [, code, advice] = found;
  return new TroupeError("refused", code, `${root}: ${advice} (${errorMessage(error)})`, {
    cause: error,
  });
}
