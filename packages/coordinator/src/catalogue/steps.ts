import { onceEach } from "@troupe/core";
import type { Channel, Step } from "@troupe/declarations";
import type { Party } from "../state/state.js";
import type { Catalogue } from "./catalogue.js";

/**
 * One step of a round. All three kinds of channel are a list of these: a parallel one has a single
 * step with every member, a sequential one a step for each member, and the third declares its own.
 */
export interface RoundStep extends Omit<Step, "target"> {
  targets: string[];
}

export const stepsOf = onceEach(({ steps, flow, members }: Channel): RoundStep[] => {
  if (steps.length > 0)
    return steps.map(({ target, ...step }) => ({ ...step, targets: target ? [target] : [] }));
  if (flow === "parallel") return [{ id: "all", targets: members }];
  // Step ids are numbers, because a member's name could collide with the input called `request`.
  return members.map((member, index) => ({
    id: `${index}`,
    targets: [member],
    next: index + 1 < members.length ? `${index + 1}` : undefined,
    input: index === 0 ? ["request"] : ["request", `${index - 1}`],
  }));
});

const stepsById = onceEach(
  (channel: Channel) => new Map(stepsOf(channel).map((step) => [step.id, step])),
);

export function stepOf(channel: Channel, id: string): RoundStep | undefined {
  return stepsById(channel).get(id);
}

export function isOrdered({ steps, flow }: Channel): boolean {
  return steps.length > 0 || flow === "sequential";
}

/** A parallel round leaves out the member who asked for it. */
export function leftOutOf(channel: Channel, sender: Party): string | undefined {
  return !isOrdered(channel) && sender.kind === "session" ? sender.name : undefined;
}

export function targetsOf(channel: Channel, step: RoundStep, sender: Party): string[] {
  const leftOut = leftOutOf(channel, sender);
  return step.targets.filter((member) => member !== leftOut);
}

/** The channel and every channel among its members, at any depth, each once. */
function withNested(catalogue: Catalogue, channel: Channel): Set<Channel> {
  const found = new Set([channel]);
  for (const { members } of found) {
    for (const nested of members.flatMap((name) => catalogue.channel(name) ?? []))
      found.add(nested);
  }
  return found;
}

export const isExclusive = (catalogue: Catalogue, channel: Channel) =>
  worksIn(catalogue, channel, "exclusive");

/** Whether this persona or channel gives its operation a worktree. */
export function wantsWorktree(catalogue: Catalogue, name: string): boolean {
  const channel = catalogue.channel(name);
  return channel
    ? worksIn(catalogue, channel, "worktree")
    : catalogue.persona(name)?.workingTree === "worktree";
}

function worksIn(catalogue: Catalogue, channel: Channel, tree: Channel["workingTree"]): boolean {
  return [...withNested(catalogue, channel)].some(
    ({ workingTree, members }) =>
      workingTree === tree || members.some((name) => catalogue.persona(name)?.workingTree === tree),
  );
}

export function hasMember(catalogue: Catalogue, channel: Channel, handle: string): boolean {
  return [...withNested(catalogue, channel)].some(({ members }) => members.includes(handle));
}

/** How many threads deep a round of this channel reaches below its own. */
export function heightOf(catalogue: Catalogue, channel: Channel): number {
  let height = 0;
  for (let level = [channel]; level.length > 0; height++) {
    const names = new Set(level.flatMap(({ members }) => members));
    level = [...names].flatMap((name) => catalogue.channel(name) ?? []);
  }
  return height;
}

/** If the channel has a step called `diff`, the input `diff` means that step's answer and not the git diff. */
export const asksForDiff = (channel: Channel, { input }: RoundStep): boolean =>
  !!input?.includes("diff") && !stepOf(channel, "diff");
