import { execFileSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { DIST } from "../checkout/paths.mjs";

/** False if the process had ended by itself. */
export function kill(pid, signal) {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/**
 * The live processes whose command line names one of the folders or, on a system with `/proc`, whose working directory
 * is in or below one.
 */
export function processesIn(...roots) {
  const table = execFileSync("ps", ["-axww", "-o", "pid=,stat=,command="], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return [...table.matchAll(/^ *(\d+) +[^Z ]\S* +(.*)$/gm)]
    .map(([, pid, command = ""]) => ({ pid: Number(pid), command, kind: kindOf(command) }))
    .filter(({ pid, command }) => {
      const folder = `${folderOf(pid)}/`;
      return roots.some((root) => command.includes(root) || folder.startsWith(`${root}/`));
    });
}

function kindOf(command) {
  if (command.includes(join(DIST, "host.js"))) return "host";
  return command.includes(join(DIST, "nx")) ? "command" : "other";
}

function folderOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}
