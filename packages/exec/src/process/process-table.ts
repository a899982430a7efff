import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { errorCode } from "@troupe/core";

export interface RunningProcess {
  pid: number;
  parent: number;
  /** The id of its session on Linux, and of its process group elsewhere. */
  session: number;
  /** When it began, in a form that no later holder of its pid shares. */
  birth: string;
  /** The `NAME=value` entries that it was started with. Empty if they may not be read. */
  environment: string[];
  /** Its soft limit on file locks, which only Linux has. */
  lockLimit?: string | undefined;
}

/** What the operating system knows of running processes. */
export interface ProcessTable {
  birth(pid: number): Promise<string | undefined>;
  /** The live processes. Those that began before `birth` may be left out. */
  since(birth: string): Promise<RunningProcess[]>;
}

const MOST_LISTINGS = 10;

/** Empty when the process is gone or belongs to someone else. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(errorCode(error) ?? "")) return "";
    throw error;
  }
}

function procStat(pid: number) {
  const line = procFile(pid, "stat");
  // The program's name comes first, in brackets, and may hold any character.
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  const [state, parent, , session] = fields;
  return { state, parent: Number(parent), session: Number(session), startTicks: fields[19] };
}

/** Lists again after each pass, since a process may fork and exit before it has been looked at. */
function* procPids(): Generator<number> {
  const seen = new Set<string>();
  for (let listing = 0; listing < MOST_LISTINGS; listing++) {
    const fresh = readdirSync("/proc").filter((name) => /^\d+$/.test(name) && !seen.has(name));
    if (fresh.length === 0) return;
    for (const name of fresh) {
      seen.add(name);
      yield Number(name);
    }
  }
}

const bootId = () => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();

const procTable: ProcessTable = {
  async birth(pid) {
    const { startTicks } = procStat(pid);
    return startTicks && `${bootId()}+${startTicks}`;
  },
  async since(birth) {
    const [boot, earliest] = birth.split("+");
    if (boot !== bootId()) return [];
    const found: RunningProcess[] = [];
    for (const pid of procPids()) {
      const { state, parent, session, startTicks } = procStat(pid);
      if (!startTicks || state === "Z" || Number(startTicks) < Number(earliest)) continue;
      const environment = procFile(pid, "environ").split("\0");
      const lockLimit = /^Max file locks +(\d+)/m.exec(procFile(pid, "limits"))?.[1];
      found.push({ pid, parent, session, birth: `${boot}+${startTicks}`, environment, lockLimit });
    }
    return found;
  },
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

const PS_COLUMNS = ["pid", "ppid", "pgid", "stat", "lstart", "command"];
const PS_ROW = /^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\w+ \w+ +\d+ [\d:]+ \d+) +(.*)$/gm;

/** Reads `PS_COLUMNS`. With `-E`, the environment follows the command's words. */
export function parsePs(output: string): RunningProcess[] {
  return [...output.matchAll(PS_ROW)].map(([, pid, parent, group, birth = "", command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
    birth,
    environment: command.split(" "),
  }));
}

const psTable: ProcessTable = {
  birth: async (pid) => (await ps("-o", "lstart=", "-p", String(pid))) || undefined,
  since: async () =>
    parsePs(await ps("-AEww", ...PS_COLUMNS.flatMap((column) => ["-o", `${column}=`]))),
};

export const processTable = process.platform === "linux" ? procTable : psTable;

/** Linux only. A process that has ended counts as gone, also while nobody has collected it. */
export async function isRunning(pid: number, birth: string | undefined): Promise<boolean> {
  return procStat(pid).state !== "Z" && (await procTable.birth(pid)) === birth;
}

export const everyProcess = (): Promise<RunningProcess[]> =>
  processTable.since(process.platform === "linux" ? `${bootId()}+0` : "");
