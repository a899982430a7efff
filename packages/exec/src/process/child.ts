import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { markingCode, markVariable, newMark } from "./marks.js";
import { identifyGroup, Members, type ProcessGroup } from "./process-group.js";

export type Environment = Record<string, string | undefined>;

/** Keeps track of process groups, so that a later process can end those that a dead one left. */
export interface GroupRecord {
  started(group: ProcessGroup): void | Promise<void>;
  ended(group: ProcessGroup): void | Promise<void>;
}

/** Where a child runs. `env` is its whole environment. */
export interface ChildOptions {
  cwd: string;
  env: Record<string, string>;
  processes: GroupRecord;
}

/** The shell code that a child begins with. It must wait until the group is on record. */
export interface Launch {
  shell: string;
  code: string;
  /** `$0`, and the arguments. */
  args: readonly string[];
}

/** `/bin/sh` starts sooner, but may drop a variable with a name like `log.level`. Bash hands it on. */
export function shellFor(env: Record<string, string>, bash = "bash"): string {
  return Object.keys(env).every((name) => /^[A-Za-z_]\w*$/.test(name)) ? "/bin/sh" : bash;
}

/**
 * A process that a model or a declaration asked for. Every one is started here, in a session of
 * its own and with a mark, so that it can be ended with all that it started.
 */
export class Child {
  readonly process: ChildProcess;
  readonly mark = newMark();
  /** Resolves once the group is on record. Rejects if it could not be started or recorded. */
  readonly recorded: Promise<ProcessGroup>;
  readonly #processes: GroupRecord;
  #members: Members | undefined;
  #ending: Promise<void> | undefined;

  constructor(
    { shell, code, args }: Launch,
    { cwd, env, processes }: ChildOptions,
    stdio: ("pipe" | "ignore")[],
  ) {
    this.#processes = processes;
    const { mark } = this;
    this.process = spawn(shell, ["-c", `${markingCode(mark)}; ${code}`, ...args], {
      cwd,
      env: { ...env, ...markVariable(mark) },
      detached: true,
      stdio,
    });
    // A child need not read its input, and its exit says how it ended.
    for (const stream of this.process.stdio) stream?.on("error", () => {});
    this.recorded = this.#record(mark);
    this.recorded.catch(() => {});
  }

  /** Ends the whole group. Its id is never signalled again, since another group may get it. */
  end(): Promise<void> {
    this.#ending ??= this.#end();
    return this.#ending;
  }

  /** Whether the child itself has exited. What it started may still run. */
  get hasExited(): boolean {
    return this.process.exitCode !== null || this.process.signalCode !== null;
  }

  /** Whether it, or anything that it started, still runs. */
  async isAlive(): Promise<boolean> {
    await this.recorded;
    return Boolean((await this.#members?.find())?.length);
  }

  closeStreams(): void {
    for (const stream of this.process.stdio) stream?.destroy();
  }

  async #record(mark: string): Promise<ProcessGroup> {
    await once(this.process, "spawn");
    const group = await identifyGroup(this.process.pid as number, mark);
    this.#members = new Members(group, { watched: true });
    await this.#processes.started(group);
    return group;
  }

  async #end(): Promise<void> {
    const group = await this.recorded.catch(() => undefined);
    if (this.#members) await this.#members.end();
    else if (this.process.pid !== undefined) this.process.kill("SIGKILL");
    if (group) await this.#processes.ended(group);
  }
}
