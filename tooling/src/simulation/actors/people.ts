import type { OperationRecord } from "../observer/history.js";
import { waitsForPerson } from "../observer/progress.js";
import { hasProject } from "../scenario/bias.js";
import type { Setup, SimulatedWorkspace } from "../world/workspace.js";
import { planMaintainer } from "./maintainer.js";
import { anyTarget } from "./persona.js";

const MOVES = { send: 5, reply: 4, steer: 4, accept: 1, resume: 2, withdraw: 2, killHost: 2 };
/** A round whose deadline has passed escalates however often it is asked. */
const MOST_DECISIONS = 2;

/** A first message, and then a few commands at random moments. */
export function planPeople({ world, workspaces }: Setup): void {
  const { chance, timeline } = world;
  for (const workspace of workspaces) {
    if (workspace === workspaces[0] || world.bias === "contended" || chance.oneIn(3)) {
      timeline.after(chance.below(2000), () => start(workspace));
    }
  }
  const first = workspaces[0] as SimulatedWorkspace;
  if (hasProject(world.bias)) planMaintainer(first);
  for (let left = world.bias === "landing" ? chance.pick([1, 2, 3]) : 0; left > 0; left--) {
    timeline.after(chance.below(10_000), () => start(first));
  }
  for (let left = world.bias === "deep" ? 0 : chance.pick([0, 1, 1, 2, 3, 6]); left > 0; left--) {
    const delay = chance.below(chance.pick([3000, 10_000, 30_000, 300_000]));
    timeline.after(delay, () => runAnyCommand(chance.pick(workspaces)));
  }
}

function runAnyCommand(workspace: SimulatedWorkspace): unknown {
  const { chance } = workspace.world;
  const threads = [...workspace.history.threads.values()];
  if (threads.length === 0) return start(workspace);
  const { id, operation } = chance.pick(threads);
  switch (chance.weighted(MOVES)) {
    case "send":
      return start(workspace);
    case "reply":
      return write(workspace, chance.pick([id, operation]), false);
    case "steer":
      return steer(workspace, chance.pick([id, operation]), chance.oneIn(2));
    case "accept":
      return write(workspace, operation, true);
    case "resume":
      return resumeThread(workspace, operation);
    case "withdraw":
      return withdrawThread(workspace, operation);
    case "killHost":
      return workspace.hostProcess?.crash("while-waiting");
  }
}

/**
 * Returns a function that does for one operation what `nxc status` would ask of a person. That function returns whether
 * any operation was waiting for a person.
 */
export function personOnCall({ world, workspaces }: Setup): () => boolean {
  const decisions = new Map<string, number>();

  function attendTo(workspace: SimulatedWorkspace, { id, interrupted }: OperationRecord): unknown {
    if (interrupted.size > 0) return resumeThread(workspace, id);
    const times = decisions.get(id) ?? 0;
    decisions.set(id, times + 1);
    if (times >= MOST_DECISIONS) return withdrawThread(workspace, id);
    return write(workspace, id, workspace.history.thread(id).stopped && world.chance.oneIn(2));
  }

  return () => {
    for (const workspace of workspaces) {
      for (const operation of workspace.history.operations.values()) {
        if (!operation.open || !workspace.history.runsHere(operation.id)) continue;
        if (!waitsForPerson(workspace.history, operation)) continue;
        attendTo(workspace, operation);
        return true;
      }
    }
    return false;
  };
}

export async function start(workspace: SimulatedWorkspace, machine?: string): Promise<void> {
  const { world } = workspace;
  const request = { to: anyTarget(workspace), body: world.note(), ...(machine && { machine }) };
  const line = `nxc send --to ${request.to} ${request.body}${onMachine(machine)}`;
  const result = await workspace.command(line, (chat) => chat.send(request));
  if (isReceipt(result)) workspace.observer.tell("acknowledged", request.body);
}

export async function write(
  workspace: SimulatedWorkspace,
  thread: string,
  accept: boolean,
  machine?: string,
): Promise<void> {
  const body = workspace.world.note();
  const line = `nxc reply --thread ${thread} ${body}${accept ? " --accept" : ""}${onMachine(machine)}`;
  const request = { thread, body, accept, ...(machine && { machine }) };
  const result = await workspace.command(line, (chat) => chat.reply(request));
  if (isReceipt(result)) workspace.observer.tell("acknowledged", body);
}

async function steer(workspace: SimulatedWorkspace, thread: string, now: boolean): Promise<void> {
  const body = workspace.world.note().replace("note", "steering");
  const line = `nxc steer --thread ${thread} ${body}${now ? " --now" : ""}`;
  const result = await workspace.command(line, (chat) => chat.steer({ thread, body, now }));
  if (isReceipt(result)) workspace.observer.tell("acknowledged", body);
}

/**
 * A spent budget is raised as the refusal suggests, and by far more once the faults are over. The daily
 * one is waited for.
 */
async function resumeThread(workspace: SimulatedWorkspace, thread: string): Promise<void> {
  const line = `nxc resume --thread ${thread}`;
  const result = await workspace.command(line, (chat) => chat.resume({ thread }));
  if (!(result instanceof Error)) return;
  const { timeline, faultsLeft } = workspace.world;
  const roomAt = /room again at (\S+),/.exec(result.message)?.[1];
  if (roomAt) return void timeline.after(Date.parse(roomAt) - timeline.now, () => {});
  const flags = [...result.message.matchAll(/--budget-(tokens|usd) ([\d.]*\d)/g)];
  if (flags.length === 0) return;
  const times = faultsLeft > 0 ? 1 : 100;
  const budget = Object.fromEntries(flags.map(([, unit, to]) => [unit, Number(to) * times]));
  const raising = `${line} ${JSON.stringify(budget)}`;
  await workspace.command(raising, (chat) => chat.resume({ thread, budget }));
}

function withdrawThread(workspace: SimulatedWorkspace, thread: string): Promise<unknown> {
  return workspace.command(`nxc withdraw --thread ${thread}`, (chat) => chat.withdraw({ thread }));
}

const onMachine = (machine: string | undefined) => (machine ? ` --machine ${machine}` : "");

export const isReceipt = <T>(result: T): result is Exclude<T, Error | undefined> =>
  result !== undefined && !(result instanceof Error);
