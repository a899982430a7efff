import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { endGroup, identifyGroup, type ProcessGroup } from "./process-group.js";
import type { Turn } from "./turn.js";

/**
 * Waits for a line on descriptor 3, so that nothing runs before the group is on record. The descriptor
 * closes when the host dies, and a watcher then kills the group: an agent left alone goes on spending.
 */
const LAUNCHER = [
  "read -r _ <&3 || exit",
  "( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & )",
  'exec "$@" 3<&-',
].join("; ");

export interface ProgramPlace {
  cwd: string;
  env: Record<string, string>;
  processes: Turn["processes"];
}

/** Another program, in a process group of its own that the engine is told of. It dies with the host. */
export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves when the program may run, and rejects if it could not be put on record. */
  readonly started: Promise<ProcessGroup>;
  /** How the program itself ended, in words. Undefined for the exit code 0. */
  readonly exited: Promise<string | undefined>;
  readonly #place: ProgramPlace;
  #ending: Promise<void> | undefined;

  constructor(command: readonly string[], place: ProgramPlace) {
    const { cwd, env } = place;
    this.#place = place;
    this.child = spawn("/bin/sh", ["-c", LAUNCHER, "sh", ...command], {
      cwd,
      env,
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    }) as ChildProcessWithoutNullStreams;
    // A program need not read its input, and its ending is told by `exited`.
    for (const stream of this.child.stdio) stream?.on("error", () => {});
    this.exited = new Promise((resolve) => {
      this.child.on("error", (error) => resolve(`could not be started (${error.message})`));
      this.child.once("exit", (code, signal) => resolve(describeExit(code, signal)));
    });
    this.started = this.#release();
    this.started.catch(() => {});
  }

  async #release(): Promise<ProcessGroup> {
    const gate = this.child.stdio[3] as Duplex;
    try {
      await once(this.child, "spawn");
      const group = await identifyGroup(this.child.pid as number, this.#place.env);
      this.#place.processes.started(group);
      gate.write("\n");
      return group;
    } catch (error) {
      gate.destroy();
      throw error;
    }
  }

  /** Ends it and whatever it started. What they had written can still be read. */
  end(): Promise<void> {
    this.#ending ??= this.started.then(
      async (group) => {
        this.child.stdin.destroy();
        await endGroup(group.pid);
        this.child.stdio[3]?.destroy();
        this.#place.processes.ended(group);
      },
      () => {},
    );
    return this.#ending;
  }
}

function describeExit(code: number | null, signal: string | null): string | undefined {
  if (code === 0) return undefined;
  if (code === 126 || code === 127) return "could not be started";
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
