import { execFileSync } from "node:child_process";

export function isRunning(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
  return new RegExp(`^ *${Number(pid)} +[^Z ]`, "m").test(rows);
}
