import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, sha256 } from "@troupe/core";
import { hasMark, isIndependent } from "./marks.js";
import { processTable, type RunningProcess } from "./process-table.js";

/** A child and all that it started, in a form that stays meaningful after its host has died. */
export interface ProcessGroup {
  /** The child's pid, which is also the id of its process group and of its session. */
  pid: number;
  /** Tells this group from a later one with the same id. Opaque, and holds no secret. */
  identity: string;
}

const GRACE_MS = 2000;
const POLL_MS = 20;

/** The identity is the leader's start time and its mark. */
export async function identifyGroup(pid: number, mark: string): Promise<ProcessGroup> {
  return { pid, identity: `${await processTable.birth(pid)}|${mark}` };
}

/** Ends a group that a dead host left behind. What is not provably part of it is left alone. */
export function endLeftoverGroup(group: ProcessGroup): Promise<void> {
  return new Members(group, { watched: false }).end();
}

/**
 * The processes of a group: those in the leader's session, those with its mark, and the descendants of
 * either. A background host is none of them, and neither is what runs under it.
 */
export class Members {
  readonly #leader: number;
  readonly #birth: string;
  readonly #mark: string;
  /** Whether the session id is known not to have been reused since the leader got it. */
  #ownsSession: boolean;
  /** The start times of the members last found, by pid. A process stays a member when its parent ends before it. */
  #known = new Map<number, string>();

  /** A group is `watched` if this process started it, and checks on it from the moment its leader exits. */
  constructor({ pid, identity }: ProcessGroup, { watched }: { watched: boolean }) {
    const [birth = "", mark = ""] = identity.split("|");
    this.#leader = pid;
    this.#birth = birth;
    this.#mark = mark;
    this.#ownsSession = watched;
  }

  async find(): Promise<number[]> {
    const running = await processTable.since(this.#birth);
    this.#ownsSession = this.#isOurSession(running);
    const members = this.#among(running);
    this.#known = new Map(members.map(({ pid, birth }) => [pid, birth]));
    return [...this.#known.keys()];
  }

  /** Asks every member to end, and kills those that have not after a short grace. */
  async end(): Promise<void> {
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      const deadline = performance.now() + GRACE_MS;
      const signalled = new Set<number>();
      do {
        const members = await this.find();
        if (members.length === 0) return;
        // Only a signal to the whole group is sure to catch a process that is forking.
        if (signal === "SIGKILL" && this.#ownsSession) send(-this.#leader, signal);
        for (const member of members) {
          if (!signalled.has(member)) send(member, signal);
          signalled.add(member);
        }
        await sleep(POLL_MS);
      } while (performance.now() < deadline);
    }
  }

  /** The system gives a session's id to another process only once that session is empty. */
  #isOurSession(running: RunningProcess[]): boolean {
    // No child of ours has the id 0 or 1, under which the system keeps its own processes.
    if (this.#leader <= 1) return false;
    const leader = running.find(({ pid }) => pid === this.#leader);
    if (leader) return leader.birth === this.#birth;
    // A stored mark may also be the digest of one entry of the leader's environment.
    const isProof = (each: RunningProcess) =>
      hasMark(each, this.#mark) || each.environment.some((entry) => sha256(entry) === this.#mark);
    return running.some(
      (each) => each.session === this.#leader && (this.#ownsSession || isProof(each)),
    );
  }

  #among(running: RunningProcess[]): RunningProcess[] {
    const inSession = ({ session }: RunningProcess) =>
      this.#ownsSession && session === this.#leader;
    const found = withDescendants(
      running,
      (each) =>
        inSession(each) || hasMark(each, this.#mark) || this.#known.get(each.pid) === each.birth,
    );
    const spared = new Set(
      withDescendants(found, (each) => isIndependent(each) && !inSession(each)),
    );
    return found.filter((each) => !spared.has(each));
  }
}

function withDescendants(
  running: RunningProcess[],
  isRoot: (each: RunningProcess) => boolean,
): RunningProcess[] {
  const found = new Set(running.filter(isRoot));
  // A set's iteration also visits what is added during it.
  for (const { pid } of found) {
    for (const each of running) if (each.parent === pid) found.add(each);
  }
  return [...found];
}

function send(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch (error) {
    if (errorCode(error) !== "ESRCH" && errorCode(error) !== "EPERM") throw error;
  }
}
