import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** A zombie counts as ended. */
export function isRunning(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=", "-o", "stat="], { encoding: "utf8" });
  return new RegExp(`^\\s*${Number(pid)}\\s+[^Z\\s]`, "m").test(rows);
}

/**
 * Translates a pid that a command in `folder` has printed to the pid outside its sandbox, where it differs.
 * Undefined once the process has ended.
 */
export function pidOutside(folder, pid) {
  if (process.platform !== "linux") return isRunning(pid) ? pid : undefined;
  const ownId = new RegExp(`^NSpid:.*\\s${Number(pid)}$`, "m");
  return readdirSync("/proc").find((id) => {
    try {
      const isInFolder = readlinkSync(`/proc/${id}/cwd`).startsWith(folder);
      return isInFolder && ownId.test(readFileSync(`/proc/${id}/status`, "utf8"));
    } catch {
      return false;
    }
  });
}

/** The next sandbox in the folder reuses the same pids. If one may start, keep the result of `pidOutside` instead. */
export const isRunningIn = (folder, pid) => pidOutside(folder, pid) !== undefined;
