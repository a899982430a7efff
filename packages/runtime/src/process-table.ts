import { execFile } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { errorCode } from "@troupe/core";

/** What the operating system knows of running processes. */
export interface ProcessTable {
  /** When the process began, in a form that no later holder of its pid shares. */
  birth(pid: number): Promise<string | undefined>;
  /** The pids in a process group, less those that have died and wait to be collected. */
  members(group: number): Promise<number[]>;
  /** The `NAME=value` entries that the process was started with. */
  environment(pid: number): Promise<string[]>;
}

/** Empty when the process is gone or belongs to someone else. */
async function procFile(pid: number | string, name: string): Promise<string> {
  try {
    return await readFile(`/proc/${pid}/${name}`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(errorCode(error) ?? "")) return "";
    throw error;
  }
}

async function procStat(pid: number | string) {
  const line = await procFile(pid, "stat");
  // The program's name comes first, in brackets, and may hold any character.
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], group: Number(fields[2]), startTicks: fields[19] };
}

const procTable: ProcessTable = {
  async birth(pid) {
    const { startTicks } = await procStat(pid);
    const boot = await readFile("/proc/sys/kernel/random/boot_id", "utf8");
    return startTicks && `${boot.trim()}+${startTicks}`;
  },
  async members(group) {
    const pids: number[] = [];
    for (const pid of (await readdir("/proc")).map(Number).filter(Number.isInteger)) {
      const stat = await procStat(pid);
      if (stat.group === group && stat.state !== "Z") pids.push(pid);
    }
    return pids;
  },
  environment: async (pid) => (await procFile(pid, "environ")).split("\0"),
};

async function ps(...args: string[]): Promise<string> {
  try {
    const options = { env: { LC_ALL: "C", TZ: "UTC" }, maxBuffer: Number.POSITIVE_INFINITY };
    return (await promisify(execFile)("/bin/ps", args, options)).stdout.trim();
  } catch (error) {
    // ps exits with 1 when it finds no such process.
    if ((error as { code?: unknown }).code === 1) return "";
    throw error;
  }
}

const psTable: ProcessTable = {
  birth: async (pid) => (await ps("-o", "lstart=", "-p", String(pid))) || undefined,
  async members(group) {
    const rows = (await ps("-A", "-o", "pid=", "-o", "pgid=", "-o", "stat=")).split("\n");
    return rows
      .map((row) => row.trim().split(/\s+/))
      .filter(([, pgid, state]) => Number(pgid) === group && !state?.startsWith("Z"))
      .map(([pid]) => Number(pid));
  },
  environment: async (pid) => (await ps("-Eww", "-o", "command=", "-p", String(pid))).split(" "),
};

export const processTable = process.platform === "linux" ? procTable : psTable;
