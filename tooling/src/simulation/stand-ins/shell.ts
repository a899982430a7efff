import { runLine } from "../actors/shell.js";
import type { SimulatedSite } from "../world/site.js";
import { runningTurns } from "../world/turn.js";

interface Owner {
  access: unknown;
  shellEnv: Record<string, string>;
  signal: AbortSignal;
}

export class Shell {
  constructor(readonly owner: Owner) {}

  async run(line: string) {
    const { access, shellEnv, signal } = this.owner;
    const turn = runningTurns.get(signal);
    // A precondition belongs to no turn, and its shell is given the site for its access.
    const { process } = turn?.site ?? (access as SimulatedSite);
    const { chance } = process.world;
    await process.pause(chance.below(chance.pick([100, 100, 5000])), signal);
    if (signal.aborted) return { output: "", ending: { kind: "aborted" } };

    process.pass("before-command");
    const { output, code } = turn
      ? await runLine(turn, line, shellEnv, signal)
      : { output: "", code: process.world.mischief > 0 && chance.oneIn(5) ? 1 : 0 };
    process.pass("after-command");
    return { output, ending: { kind: "exited", code } };
  }

  async close(): Promise<void> {}
}
