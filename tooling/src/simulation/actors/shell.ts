import { type Call, reply, send } from "@troupe/engine/internals";
import type { RunningTurn } from "../stand-ins/turns.js";

const KILLED = { output: "", code: 137 };

/** Runs a line that a persona wrote. Its `nxc` is a process of its own, which may crash alone. */
export async function runLine(
  turn: RunningTurn,
  line: string,
  { NXC_SESSION = "" }: Record<string, string>,
  signal: AbortSignal,
): Promise<{ output: string; code: number }> {
  const { workspace } = turn.site;
  const [program, verb, , target = "", body = ""] = line.split(" ");
  workspace.world.observer.commandRan(turn, line);
  if (program !== "nxc") return { output: "", code: 0 };

  const service = (call: Call) =>
    verb === "send" ? send(call, { to: target, body }) : reply(call, { thread: target, body });
  const stopped = new Promise<undefined>((resolve) => {
    signal.addEventListener("abort", () => resolve(undefined));
  });
  const result = await Promise.race([workspace.command(line, service, { NXC_SESSION }), stopped]);
  if (result === undefined) return KILLED;
  if (result instanceof Error) return { output: result.message, code: 1 };
  workspace.world.observer.acknowledged(workspace, body);
  return { output: result.thread_id, code: 0 };
}
