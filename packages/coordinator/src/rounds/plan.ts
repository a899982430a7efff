import type { Channel, Step } from "@troupe/declarations";
import type { Catalogue } from "../draft.js";

/**
 * One stop of a round. All three kinds of channel are a list of these: a parallel one has a single
 * station with every member, a sequential one a station for each member, and a step is a station.
 */
export interface Station extends Omit<Step, "target"> {
  targets: string[];
}

export function stationsOf({ steps, flow, members }: Channel): Station[] {
  if (steps.length > 0) return steps.map(({ target, ...step }) => ({ ...step, targets: [target] }));
  if (flow === "parallel") return [{ id: "all", targets: members }];
  // Numbers cannot be mistaken for `request`, as a member's name could.
  return members.map((member, index) => ({
    id: `${index}`,
    targets: [member],
    next: index + 1 < members.length ? `${index + 1}` : undefined,
    input: index === 0 ? ["request"] : ["request", `${index - 1}`],
  }));
}

export function stationOf(channel: Channel, id: string): Station | undefined {
  return stationsOf(channel).find((station) => station.id === id);
}

export function isOrdered({ steps, flow }: Channel): boolean {
  return steps.length > 0 || flow === "sequential";
}

export function channelOf(catalogue: Catalogue, name: string): Channel {
  const channel = catalogue.channel(name);
  if (!channel) throw new Error(`${name} is not a channel of this operation`);
  return channel;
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

export function isExclusive(catalogue: Catalogue, channel: Channel): boolean {
  return [...withNested(catalogue, channel)].some(
    ({ workingTree, members }) =>
      workingTree === "exclusive" ||
      members.some((name) => catalogue.persona(name)?.workingTree === "exclusive"),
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
