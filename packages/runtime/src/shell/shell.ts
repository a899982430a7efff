import { identifyGroup } from "../process-group.js";
import type { Turn } from "../turn.js";
import { ShellCall, type ShellEnding } from "./shell-call.js";

type ShellOwner = Pick<Turn, "shellEnv" | "processes" | "signal"> & { access: { root: string } };

/** A turn's shell calls. It keeps the engine told of their groups, and outlives none of them. */
export class Shell {
  readonly #turn: ShellOwner;
  readonly #calls = new Set<ShellCall>();
  readonly #reports: Promise<void>[] = [];

  constructor(turn: ShellOwner) {
    this.#turn = turn;
  }

  async run(line: string, timeoutMs: number): Promise<{ output: string; ending: ShellEnding }> {
    const { access, shellEnv, processes, signal } = this.#turn;
    const call = await ShellCall.start(access.root, shellEnv);
    this.#calls.add(call);
    const group = await identifyGroup(call.pid, shellEnv);
    processes.started(group);
    const report = call.gone.then(() => {
      this.#calls.delete(call);
      processes.ended(group);
    });
    // A report that fails is thrown by `close`; until then it must not count as unhandled.
    report.catch(() => {});
    this.#reports.push(report);
    const ending = await call.run(line, timeoutMs, signal);
    return { output: call.output.text, ending };
  }

  /** Ends whatever still runs. */
  async close(): Promise<void> {
    await Promise.all([...this.#calls].map((call) => call.end()));
    await Promise.all(this.#reports);
  }
}
