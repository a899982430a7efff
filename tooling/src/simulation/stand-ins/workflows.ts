// Stand-ins for what a workflow has outside the database: its file, its claims and its programs.
import { type Attempt, Fault } from "@troupe/services/workflows/attempt";
import { WORKFLOWS } from "../scenario/workflows.js";
import type { Process } from "../world/process.js";
import type { SimulatedStorage } from "../world/workspace.js";

const registry = { workflows: new Map(WORKFLOWS.map((workflow) => [workflow.id, workflow])) };

export const currentRegistry = async () => registry;

/** By workspace and step, who holds its lock. A lock dies with its process. */
const holders = new WeakMap<object, Map<string, Process>>();

export function claim({ process, disk }: SimulatedStorage, key: string) {
  const held = holders.get(disk) ?? new Map<string, Process>();
  holders.set(disk, held);
  if (held.get(key)?.alive) return undefined;
  held.set(key, process);
  const release = () => void (held.get(key) === process && held.delete(key));
  return { key, endLeftovers: async () => {}, release };
}

export async function runProgram({ who, instance, step, signal }: Attempt) {
  const { process, simulated } = who.storage as SimulatedStorage;
  const { world } = process;
  const sometimes = (cases: number) => world.faultsLeft > 0 && world.chance.oneIn(cases);
  process.pass("before-program");
  world.trace(simulated.name, `the program of ${step.key} runs`);
  simulated.observer.tell("programRan", instance.id, step.branch);
  await process.pause(world.chance.below(2000), signal);
  process.pass("after-program");
  signal.throwIfAborted();
  if (sometimes(12)) throw new Fault("timeout", "work overran.");
  if (sometimes(20)) throw new Error("work exited with 1.");
  return {};
}
