import type { Diagnostic } from "@troupe/core";
import type { ChannelEntry, Entries, Entry } from "../folder/entry.js";
import { didYouMean, error, inFile, quoted, START, visible, warning } from "../problems/problem.js";

/** A channel that is declared and cannot run, with the problems that say why. */
export interface UnusableChannel {
  name: string;
  causes: Diagnostic[];
}

/**
 * Looks up every channel's members. A missing one makes that channel, and those that contain it,
 * unusable. It is only a warning, because a user-level channel may name a persona that only some
 * workspaces have.
 */
export function linkChannels(entries: Entries) {
  const diagnostics: Diagnostic[] = [];
  const unusable = new Map<string, Diagnostic[]>();
  const done = new Set<ChannelEntry>();

  const visit = (entry: ChannelEntry, above: string[]): void => {
    if (done.has(entry)) return;
    done.add(entry);
    const ancestors = [...above, entry.identifier.name];
    const own = ownProblems(entry, entries, ancestors);
    const causes = new Set(own);
    let broken = !entry.value || own.length > 0;
    for (const { name } of entry.members) {
      const member = entries.get(name);
      if (member?.kind === "channel") visit(member, ancestors);
      for (const cause of unusable.get(name) ?? []) causes.add(cause);
      broken ||= !member?.value || unusable.has(name);
    }
    diagnostics.push(...own, ...userLevelMembers(entry, entries));
    if (broken) unusable.set(entry.identifier.name, [...causes]);
  };

  for (const entry of entries.values()) if (entry.kind === "channel") visit(entry, []);
  return {
    unusable: [...unusable].map(([name, causes]): UnusableChannel => ({ name, causes })),
    diagnostics,
  };
}

/** `ancestors` lists the channels that contain this one, outermost first, and ends with it. */
function ownProblems(entry: ChannelEntry, entries: Entries, ancestors: string[]): Diagnostic[] {
  const members = entry.members.flatMap((member) => {
    const { name } = member;
    if (ancestors.includes(name)) {
      const cycle = visible([...ancestors.slice(ancestors.indexOf(name)), name].join(" → "));
      const msg = `The channel ${quoted(name)} reaches itself: ${cycle}.`;
      return [error("channel_cycle", member, msg, "Remove one of these memberships.")];
    }
    if (entries.has(name)) return [];
    const msg = `No persona or channel is called ${quoted(name)}, so the channel ${quoted(entry.identifier.name)} cannot be addressed.`;
    const remedy = `${didYouMean(name, [...entries.keys()])}Declare it, or remove it from the channel.`;
    return [warning("unknown_member", member, msg, remedy)];
  });
  const resumed = entry.resumed
    .filter(({ name }) => entries.get(name)?.kind === "channel")
    .map((at) => {
      const msg = `${quoted(at.name)} is a channel, which has no session to resume.`;
      return error("resume_on_channel", at, msg, 'Remove "resume" from this step.');
    });
  return inFile(entry.file, [...members, ...resumed]);
}

/** Warns of a workspace channel's user-level members: the channel would run in no other clone of the repository. */
function userLevelMembers({ value, members, file }: ChannelEntry, entries: Entries): Diagnostic[] {
  if (value?.declaration.origin !== "workspace") return [];
  return members.flatMap((member) => {
    const declared = entries.get(member.name)?.value?.declaration;
    if (declared?.origin !== "user") return [];
    const msg = `${quoted(member.name)} is declared only in your user-level folder, so nobody else can use the channel ${quoted(value.name)}.`;
    const remedy = `Copy it from ${declared.file} into .nxs-personas/, or move the channel to your own folder.`;
    return inFile(file, [warning("user_level_member", member, msg, remedy)]);
  });
}

/** It depends on the current time, so it cannot be part of the cached parse. */
export function passedDeadlines(entries: readonly Entry[], now: number): Diagnostic[] {
  return entries.flatMap(({ kind, value, file, places }) => {
    if (kind !== "channel" || value?.timeout?.kind !== "instant" || value.timeout.at > now)
      return [];
    const msg = "This instant has passed, so every member runs out of time at once.";
    const remedy = "Write a later instant, or a duration such as 20m.";
    return inFile(file, [warning("deadline_passed", places?.timeout ?? START, msg, remedy)]);
  });
}
