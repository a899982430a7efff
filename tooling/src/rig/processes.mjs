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
  const table = execFileSync("ps", ["-axww", "-o", "pid=,ppid=,stat=,command="], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return processesOf(table).filter(({ pid, command }) => {
    const folder = `${folderOf(pid)}/`;
    return roots.some((root) => command.includes(root) || folder.startsWith(`${root}/`));
  });
}

/**
 * Reads the table that `ps` prints. Until a new child runs its own program, it shows its parent's command line. It is
 * no host or command, and whoever kills it for one ends, say, a precondition instead.
 */
export function processesOf(table) {
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)];
  const commands = new Map(rows.map(([, pid, , command]) => [pid, command]));
  return rows.map(([, pid, parent, command = ""]) => ({
    pid: Number(pid),
    command,
    kind: commands.get(parent) === command ? "other" : kindOf(command),
  }));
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
