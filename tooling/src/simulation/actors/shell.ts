import type { ChatApi } from "@troupe/services/api";
import { CHECKS, mended } from "../scenario/project.js";
import { changed, folders } from "../scenario/repository.js";
import type { RunningTurn, SimulatedWorkspace } from "../world/workspace.js";

const KILLED = { output: "", code: 137 };

/** Runs a line that a persona wrote. Its `nxc` is a process of its own, which may crash alone. */
export async function runLine(
  { workspace, session }: RunningTurn,
  line: string,
  { cwd, env, signal }: { cwd: string; env: Record<string, string>; signal: AbortSignal },
): Promise<{ output: string; code: number }> {
  const { NXC_SESSION = "" } = env;
  const [program, verb = "", text = "", target = "", body = ""] = line.split(" ");
  workspace.observer.tell("commandRan", session, line);
  const folder = folders.get(cwd);
  if (folder && program === "edit") folder.files = changed(folder.files, { [verb]: text });
  if (folder && program === "mend") folder.files = mended(folder.files, text);
  if (program !== "nxc") return { output: "", code: 0 };

  const service = (chat: ChatApi) =>
    verb === "send" ? chat.send({ to: target, body }) : chat.reply({ thread: target, body });
  const running = workspace.command(line, service, { NXC_SESSION });
  const result = await new Promise<Awaited<typeof running>>((resolve) => {
    const kill = () => resolve(undefined);
    signal.addEventListener("abort", kill);
    running.then(resolve).finally(() => signal.removeEventListener("abort", kill));
  });
  if (result === undefined) return KILLED;
  if (result instanceof Error) return { output: result.message, code: 1 };
  workspace.observer.tell("acknowledged", body);
  return { output: result.thread_id, code: 0 };
}

/** Runs a precondition or a check. While there are faults, a check may flake or leave a file behind. */
export function runDeclared(workspace: SimulatedWorkspace, script: string, cwd: string) {
  const { world, observer, name } = workspace;
  const sometimes = (cases: number) => world.faultsLeft > 0 && world.chance.oneIn(cases);
  const command = script.split("\n").at(-1) as string;
  const check = CHECKS[command];
  if (!check) return { output: "", code: sometimes(5) ? 1 : 0 };

  const folder = folders.get(cwd);
  if (!folder) throw new Error(`\`${command}\` runs in ${cwd}, which is no worktree`);
  const passed = check(folder.files) && !sometimes(20);
  world.trace(name, `${command} on ${JSON.stringify(folder.files)}: ${passed ? "green" : "red"}`);
  observer.tell("checkRan", command, folder.files, passed);
  if (sometimes(10)) folder.files = changed(folder.files, { coverage: world.note() });
  return { output: "", code: passed ? 0 : 1 };
}
