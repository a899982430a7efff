import { execFileSync } from "node:child_process";

/** A zombie has ended, whether or not anybody has collected it. */
export function isRunning(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=", "-o", "stat="], { encoding: "utf8" });
  return new RegExp(`^\\s*${Number(pid)}\\s+[^Z\\s]`, "m").test(rows);
}
