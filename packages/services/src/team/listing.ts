import { join } from "node:path";
import { admits, channelsFor, type TeamOutline } from "@troupe/declarations";
import {
  type Catalogue,
  catalogueOf,
  operationMeant,
  readTeam,
  userLevelOf,
  validOutline,
} from "@troupe/workspace";
import { catalogueFor, type TeamCaller } from "../calls/callers.js";
import { checkInScope } from "../chat/visibility.js";
import type { ChannelEntry, Listing, PersonaEntry } from "./api.js";

export async function list(
  who: TeamCaller,
  { partial = false }: { partial?: boolean } = {},
): Promise<Listing> {
  const reader = readerOf(who);
  const { unusable, diagnostics, ...team } = await visibleTeam(who, partial);
  return {
    personas: team.personas.map((persona) => entryOf(persona, reader)),
    channels: channelEntries(team, reader),
    declarations: {
      path: join(who.declarations.root, ".nxs-personas"),
      user_path: team.userLevel?.path ?? null,
      from_user: team.userLevel?.added ?? [],
      shadowed: team.userLevel?.shadowed ?? [],
      unusable,
    },
    ...(partial && { diagnostics }),
  };
}

export function channels(who: TeamCaller, { thread }: { thread: string }) {
  const operation = operationMeant(who.storage, who.caller, thread);
  checkInScope(who, operation);
  return { channels: channelEntries(catalogueOf(who.storage, operation), readerOf(who)) };
}

const readerOf = ({ caller }: TeamCaller) => (caller.kind === "session" ? caller.name : undefined);

/** Only a person hears of a channel that cannot run: a session is not shown its author's mistakes. */
async function visibleTeam(who: TeamCaller, partial: boolean) {
  if (who.caller.kind === "session") {
    const catalogue = await catalogueFor(who);
    const { channels, userLevel } = catalogue;
    return {
      personas: [...catalogue.profiles()],
      channels,
      userLevel,
      unusable: [],
      diagnostics: [],
    };
  }
  const whole = partial ? await readTeam(who.declarations) : undefined;
  const team = whole ?? (await validOutline(who.declarations));
  return {
    personas: team.personas,
    channels: team.channels,
    userLevel: userLevelOf(team),
    unusable: team.unusable.map(({ name }) => name).sort(),
    diagnostics: whole?.diagnostics,
  };
}

function channelEntries(
  catalogue: Pick<Catalogue, "channels">,
  reader: string | undefined,
): ChannelEntry[] {
  const names = new Set(catalogue.channels.map(({ name }) => name));
  return channelsFor(reader, catalogue.channels).map((channel) => ({
    name: channel.name,
    members: channel.members,
    nested: channel.members.filter((member) => names.has(member)),
    description: channel.description ?? null,
    origin: channel.declaration.origin,
    flow: channel.steps.length > 0 ? "steps" : channel.flow,
    steps: channel.steps.map(({ id, target, job, next, rework }) => ({
      id,
      kind: job?.kind ?? (names.has(target ?? "") ? "channel" : "persona"),
      target: target ?? null,
      run: job?.kind === "run" ? job.command : null,
      land: job?.kind === "land" ? job.how : null,
      next: next ?? null,
      on_needs_rework: rework?.step ?? null,
      max_passes: rework?.maxPasses ?? null,
    })),
  }));
}

function entryOf(
  persona: TeamOutline["personas"][number],
  reader: string | undefined,
): PersonaEntry {
  const { file, form, folder, origin, license, compatibility, metadata } = persona.declaration;
  return {
    handle: persona.handle,
    job_title: persona.title ?? null,
    job_description: persona.description ?? null,
    direct: admits(persona, reader),
    origin,
    requires: [...persona.requires],
    declaration: {
      file,
      form,
      folder,
      license: license ?? null,
      compatibility: compatibility ?? null,
      metadata: metadata ?? null,
    },
  };
}
