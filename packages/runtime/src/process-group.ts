import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, sha256 } from "@troupe/core";
import { processTable } from "./process-table.js";

/** A shell call's process group, in a form that stays meaningful after its host has died. */
export interface ProcessGroup {
  /** The leader's pid, which is also the group's id. */
  pid: number;
  /** Tells this group from a later one with the same id. Opaque, and holds no secret. */
  identity: string;
}

const GRACE_MS = 2000;
const POLL_MS = 20;

/**
 * The identity is the leader's birth, and a digest of the session's token. Children inherit the
 * token, so it vouches for the group once the leader is gone.
 */
export async function identifyGroup(
  pid: number,
  env: Record<string, string>,
): Promise<ProcessGroup> {
  const mark = sha256(`NXC_SESSION=${env.NXC_SESSION}`);
  return { pid, identity: `${await processTable.birth(pid)}|${mark}` };
}

/** Ends a group that a dead host left behind. One that is not provably the same is left alone. */
export async function endLeftoverGroup(group: ProcessGroup): Promise<void> {
  if (await isStillRunning(group)) await endGroup(group.pid);
}

async function isStillRunning({ pid, identity }: ProcessGroup): Promise<boolean> {
  if (!signalGroup(pid, 0)) return false;
  const [birth, mark] = identity.split("|");
  const leader = await processTable.birth(pid);
  if (leader !== undefined) return leader === birth;
  for (const member of await processTable.members(pid)) {
    const entries = await processTable.environment(member);
    if (entries.some((entry) => sha256(entry) === mark)) return true;
  }
  return false;
}

/** Asks every process of the group to end, and kills those that have not after a short grace. */
export async function endGroup(pid: number): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    signalGroup(pid, signal);
    const deadline = performance.now() + GRACE_MS;
    do {
      if (!signalGroup(pid, 0) || (await processTable.members(pid)).length === 0) return;
      await sleep(POLL_MS);
    } while (performance.now() < deadline);
  }
}

/** False when the group has no process that this user may signal. Signal 0 only asks. */
export function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  // To the system, 0 means the caller's own group and 1 means every process.
  if (!Number.isInteger(pid) || pid <= 1) return false;
  try {
    return process.kill(-pid, signal);
  } catch (error) {
    if (errorCode(error) === "ESRCH" || errorCode(error) === "EPERM") return false;
    throw error;
  }
}
