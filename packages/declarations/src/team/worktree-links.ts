import type { Diagnostic } from "@troupe/core";
import { allMembersOf, type Channel, channelsFor } from "../domain/channel.js";
import type { ChannelEntry, Entries } from "../folder/entry.js";
import { mayCommission } from "../personas/commissions.js";
import { error, inFile, quoted, START, warning } from "../problems/problem.js";

/** Reports the steps that need a worktree, in channels that nothing can give one. */
export function missingWorktrees(entries: Entries): Diagnostic[] {
  const all = [...entries.values()];
  const found = all.flatMap((entry) => (entry.kind === "channel" ? needsOf(entry) : []));
  // A declaration that does not load may be the one that gives the worktree.
  if (found.length === 0 || all.some(({ value }) => !value)) return [];
  const channels = all.flatMap((entry) => (entry.kind === "channel" && entry.value) || []);
  const served = mayHaveWorktree(entries, channels);
  return found.flatMap(({ channel, diagnostics }) => (served.has(channel) ? [] : diagnostics));
}

/**
 * The names that may run in a worktree. An operation gets a worktree if any member asks for one, and everything
 * that it contains or commissions shares it.
 */
function mayHaveWorktree(entries: Entries, channels: Channel[]): Set<string> {
  const mayGive = (name: string) =>
    !entries.has(name) || entries.get(name)?.value?.workingTree === "worktree";
  const casts = channels.map((channel) => [channel.name, ...allMembersOf(channel, channels)]);
  const commissioned = [...entries].flatMap(([name, { kind, value }]) =>
    kind === "persona" && value?.workingTree === "worktree" && mayCommission(value)
      ? channelsFor(name, channels).map((channel) => channel.name)
      : [],
  );
  return new Set([...casts.filter((cast) => cast.some(mayGive)).flat(), ...commissioned]);
}

function needsOf({ value, file, stepPlaces }: ChannelEntry) {
  if (!value) return [];
  const { name, steps } = value;
  const lacks = `nothing gives the channel ${quoted(name)} a worktree`;
  const remedy = (what: string) => `Give the channel "working_tree: worktree", or remove ${what}.`;
  const isStep = steps.some(({ id }) => id === "diff");
  const problems = steps.flatMap(({ job, input }, index) => {
    const { land = START, input: atInput = START } = stepPlaces?.[index] ?? {};
    if (job?.kind === "land") {
      const msg = `There is no branch to land, because ${lacks}.`;
      return [error("needs_worktree", land, msg, remedy("this step"))];
    }
    if (job || isStep || !input?.includes("diff")) return [];
    const msg = `There is no diff to hand over, because ${lacks}.`;
    return [warning("needs_worktree", atInput, msg, remedy('"diff"'))];
  });
  return problems.length > 0 ? [{ channel: name, diagnostics: inFile(file, problems) }] : [];
}
