// Stand-ins for what a turn runs on: its runtime, its model client and its shell.

import type { Runtime } from "@troupe/runtime";
import { builtInRuntime } from "@troupe/runtime/built-in";
import { type Request, respond } from "../actors/model.js";
import { runDeclared, runLine } from "../actors/shell.js";
import type { RunningTurn, SimulatedStorage } from "../world/workspace.js";

/** Keyed by the turn's signal, the only value that both its model client and its shell are given. */
const runningTurns = new WeakMap<AbortSignal, RunningTurn>();

const withShell = new WeakSet<AbortSignal>();

interface Writer {
  ref: { storage: SimulatedStorage; session: string };
  hasEnded: boolean;
  end(): void;
}

/** The built-in runtime itself, with the observer told when it starts and stops. */
export async function runtimeFor(writer: Writer): Promise<Runtime> {
  const {
    storage: { simulated: workspace, process },
    session,
  } = writer.ref;
  const { observer } = workspace;
  return {
    async runTurn(turn) {
      const running = { workspace, process, session };
      runningTurns.set(turn.signal, running);
      observer.turnBegan(running);
      // A turn that has opened no shell may end in its reply's commit, and must then do nothing more.
      const { end } = writer;
      writer.end = () => {
        end();
        if (writer.hasEnded && !withShell.has(turn.signal)) observer.turnEnded(running);
      };
      try {
        return await builtInRuntime.runTurn(turn);
      } finally {
        observer.turnEnded(running);
      }
    },
  };
}

/** As much of the SDK's stream as the runtime uses. */
function stream(request: Request, { signal }: { signal: AbortSignal }) {
  const turn = runningTurns.get(signal) as RunningTurn;
  turn.workspace.observer.turnActs(turn);
  let listener = (_event: { type: string }, _soFar: unknown) => {};
  const onStart = (soFar: unknown) => listener({ type: "message_start" }, soFar);
  return {
    on(_: "streamEvent", listen: typeof listener) {
      listener = listen;
    },
    finalMessage: () => respond(turn, request, signal, onStart),
  };
}

export const clientFor = () => ({ messages: { stream } });

/** No process group exists. This tells a shell which simulated process and workspace it belongs to. */
export const groupRecordIn = (storage: SimulatedStorage) => storage;

interface Owner {
  cwd: string;
  processes: SimulatedStorage;
  env: Record<string, string>;
  signal: AbortSignal;
}

export class Shell {
  constructor(readonly owner: Owner) {
    withShell.add(owner.signal);
  }

  async run(line: string) {
    const { cwd, env, signal } = this.owner;
    const { process, simulated: workspace } = this.owner.processes;
    // A precondition or a check belongs to no turn.
    const turn = runningTurns.get(signal);
    turn?.workspace.observer.turnActs(turn);
    const { chance } = process.world;
    await process.pause(chance.below(chance.pick([100, 100, 5000])), signal);
    if (signal.aborted) return { output: "", ending: { kind: "aborted" } };

    process.pass("before-command");
    const { output, code } = turn
      ? await runLine(turn, line, { cwd, env, signal })
      : runDeclared(workspace, line, cwd);
    process.pass("after-command");
    return { output, ending: { kind: "exited", code } };
  }

  async close(): Promise<void> {}
}
