import { resolve } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { Channel } from "../domain/channel.js";
import type { Budget, Declaration, Persona, Profile } from "../domain/persona.js";
import type { Schedule } from "../domain/schedule.js";
import type { Settings } from "../domain/settings.js";
import type { Skill } from "../domain/skill.js";
import type { ParseCache } from "../files/parse-cache.js";
import type { Entry } from "../folder/entry.js";
import { loadFolder, withUserFolder } from "../folder/load-folder.js";
import type { UnreadFile } from "../folder/unread-files.js";
import type { ErrorsOf } from "../imports/load-agents.js";
import { withAgents } from "../imports/load-agents.js";
import { loadImports } from "../imports/load-imports.js";
import { byPlace, hasErrors, type Mention } from "../problems/problem.js";
import type { SettingsFile } from "../settings/load-settings.js";
import { loadSettings } from "../settings/load-settings.js";
import { cannotCommission } from "./cannot-commission.js";
import { linkChannels, passedDeadlines, type UnusableChannel } from "./channel-links.js";
import { linkPersonas } from "./persona-links.js";
import { linkProviders } from "./provider-links.js";
import { linkRulePaths } from "./rule-paths.js";
import { linkRuntimes, withoutToolAdvice } from "./runtime-links.js";
import { linkSchedules } from "./schedule-links.js";
import { linkSkills } from "./skill-links.js";
import { uncountedRuntimes, unpricedBudgets } from "./unpriced.js";
import { missingWorktrees } from "./worktree-links.js";

/** Everything a workspace declares, and everything that is wrong with it. */
export interface Team {
  /** The workspace's `.nxs-personas` folder, whether or not it exists. */
  path: string;
  /** The user-level folder, likewise, if one is read. */
  userPath?: string;
  /** Sorted by handle. A persona whose declaration has an error is not among them. */
  personas: Persona[];
  /** Sorted by name. Every member of one is in this team, and none reaches itself. */
  channels: Channel[];
  unusable: UnusableChannel[];
  /** The files that seem to declare a name which nothing else declares, and are not read. */
  unread: UnreadFile[];
  /** The names in the user-level folder that the workspace's own declarations hide. */
  shadowed: string[];
  /** The rules that these declarations name. They are not checked against the registry here. */
  subjects: (Mention & { file: string })[];
  /** The imported skills that some persona has. */
  skills: Skill[];
  /** What `import` reads, and where its links lead. A change there changes the team. */
  importedPaths: string[];
  /** With the imported MCP servers. */
  settings: Settings;
  dailyBudget?: Budget | undefined;
  /** Absent when `nxs.yaml` has an error. */
  schedules?: Schedule[] | undefined;
  diagnostics: Diagnostic[];
}

/** Who is in a team, without what only a file's body or its hash could tell. */
export interface TeamOutline extends Pick<Team, "userPath" | "channels" | "shadowed"> {
  personas: (Omit<Profile, "declaration"> & { declaration: Omit<Declaration, "hash"> })[];
  unusable: { name: string }[];
}

interface TeamOptions {
  root: string;
  /** Read in the place of its `.nxs-personas`. */
  folder?: string;
  userPath?: string;
  /** What `~/` stands for in an import. */
  home?: string | undefined;
  cache?: ParseCache;
  /** Without it, no deadline counts as passed. */
  now?: number;
}

/**
 * Reads the declarations of the workspace at `root`. A user's mistake is never thrown: it is among
 * the diagnostics. The cache skips unchanged files, and never changes the result.
 */
export const loadTeam = (options: TeamOptions): Promise<Team> => load(options, false);

/** Far quicker for thousands of skills. Undefined if there is an error, which `loadTeam` then reports. */
export async function outlineTeam(options: TeamOptions): Promise<TeamOutline | undefined> {
  const team = await load(options, true);
  return hasErrors(team.diagnostics) ? undefined : team;
}

async function load(options: TeamOptions, skims: boolean): Promise<Team> {
  const { userPath, home, cache, now } = options;
  const root = resolve(options.root);
  const path = options.folder ?? resolve(root, ".nxs-personas");
  const { diagnostics: ofSettings, ...settingsFile } = await loadSettings(root, cache);
  const { settings } = settingsFile;
  const imported = await loadImports(settingsFile, home, cache);
  if (Object.keys(imported.servers).length > 0)
    settings.mcpServers = { ...imported.servers, ...settings.mcpServers };
  const own = await withAgents(
    await loadFolder(path, "workspace", cache, skims),
    imported.agentFiles,
    { settings, errorsOf: errorsIn(settingsFile) },
    cache,
  );
  const user =
    userPath === undefined ? undefined : await loadFolder(userPath, "user", cache, skims);
  const { entries, shadowed, unread, diagnostics } = withUserFolder(own, user);
  const links = linkChannels(entries);
  const all = [...entries.values()];
  const ofRuntimes = linkRuntimes(all, settingsFile);
  const ofPaths = linkRulePaths(all, root, home);
  const { skills, diagnostics: ofSkills } = linkSkills(all, imported.skills);

  /** For checks that give only warnings, of which an outline has none. */
  const advice = (check: () => Diagnostic[]) => (skims ? [] : check());
  const unusable = new Set(links.unusable.map(({ name }) => name));
  const sorted = all
    .filter(({ identifier }) => !unusable.has(identifier.name))
    .sort((a, b) => (a.identifier.name < b.identifier.name ? -1 : 1));
  return {
    path,
    userPath,
    personas: sorted.flatMap((entry) => (entry.kind === "persona" && entry.value) || []),
    channels: sorted.flatMap((entry) => (entry.kind === "channel" && entry.value) || []),
    unusable: links.unusable,
    unread: unread.filter(({ name }) => !entries.has(name)),
    shadowed,
    subjects: sorted.flatMap(({ file, subjects = [] }) => subjects.map((at) => ({ ...at, file }))),
    skills,
    importedPaths: imported.paths,
    settings,
    dailyBudget: settingsFile.dailyBudget,
    schedules: settingsFile.schedules,
    diagnostics: byPlace([
      ...withoutToolAdvice(diagnostics, sorted, settingsFile.settings),
      ...ofRuntimes,
      ...ofPaths,
      ...linkProviders(entries, settingsFile),
      ...unpricedBudgets(entries, settingsFile),
      ...uncountedRuntimes(entries, settingsFile),
      ...links.diagnostics,
      ...missingWorktrees(entries),
      ...advice(() => linkPersonas(entries)),
      ...linkSchedules(entries, settingsFile),
      ...advice(() => cannotCommission(entries)),
      ...(now === undefined ? [] : passedDeadlines(sorted, now)),
      ...ofSettings,
      ...imported.diagnostics,
      ...ofSkills,
    ]),
  };
}

/** Tries an imported agent against the settings on its own, before it can keep the team from loading. */
function errorsIn(settings: SettingsFile): ErrorsOf {
  const errorsWith = (entries: Entry[]): Diagnostic[] =>
    [
      ...linkRuntimes(entries, settings),
      ...[linkProviders, unpricedBudgets].flatMap((link) =>
        link(new Map(entries.map((it) => [it.identifier.name, it])), settings),
      ),
    ].filter(({ severity }) => severity === "error");
  let without: Diagnostic[] | undefined;
  return (entry) => {
    without ??= errorsWith([]);
    // Linking writes to a persona, and a copy of it would read its body.
    const trial = { ...entry, value: Object.create(entry.value ?? null) };
    return errorsWith([trial]).filter(({ msg }) => !without?.some((known) => known.msg === msg));
  };
}
