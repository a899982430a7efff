import { type Clock, formatDiagnostic, onceEach, TroupeError, throwOnErrors } from "@troupe/core";
import {
  loadSettings,
  loadTeam,
  outlineTeam,
  type ParseCache,
  type Settings,
  type Team,
  type TeamOutline,
} from "@troupe/declarations";
import { type Gateway, loadGateway } from "@troupe/declarations/rules";
import type { Environment } from "@troupe/exec";
import { userFolder } from "../places/home.js";
import type { StateFiles } from "../places/state-folder.js";
import { type LiveCatalogue, liveCatalogue } from "./catalogue.js";
import { conventionsProblems, gatherConventions } from "./conventions.js";
import { dailyBudgetOf } from "./daily-budget.js";
import { borrowParseCache, withParseCache } from "./parse-cache.js";
import { rulebookOf, ruleProblems } from "./rulebook.js";

/** Where a workspace's declarations are. */
export interface Declarations {
  /** The folder that holds `.nxs-personas/`, `nxs.yaml` and `CLAUDE.md`. */
  root: string;
  /** The file that declares rules and workflows, if it is not `gateway.yaml` in that folder. */
  config: string | undefined;
  /** Determines the user-level folder. */
  env: Environment;
  /** Where the parse cache is kept. */
  cache: StateFiles;
  /** Used to check whether a declared deadline has passed. */
  clock: Pick<Clock, "now">;
}

/** `shared` is quicker in a long-lived process. Use it only if no part of the team is handed to a user's code. */
type Sharing = { shared: boolean };

/** The personas, channels and settings as they are on disk now, with their problems. */
export async function readTeam(
  { root, env, cache, clock }: Declarations,
  options?: Sharing,
): Promise<Team> {
  const load = (cache: ParseCache) =>
    loadTeam({ root, userPath: userFolder(env), home: env.HOME, cache, now: clock.now() });
  return withParseCache(cache, "team", load, options);
}

const parsedSettings = onceEach(({ cache }: Declarations) => borrowParseCache(cache, "team"));

/** The settings as they are on disk now. It reads no persona, so its cost does not grow with the team. */
export async function readSettings(declarations: Declarations): Promise<Settings> {
  const { settings } = await loadSettings(declarations.root, await parsedSettings(declarations)());
  // Imported servers count among the settings.
  return settings.import?.mcp ? (await readTeam(declarations)).settings : settings;
}

/** The rules and workflows as they are on disk now, with their problems. */
export async function readGateway(
  { root, config, env, cache }: Declarations,
  cacheFor: "rules" | "hook" = "rules",
): Promise<Gateway> {
  return withParseCache(cache, cacheFor, (cache) =>
    loadGateway({ root, file: config, home: env.HOME, cache }),
  );
}

/** Loads the team, and throws if a declaration has an error or `target` is unusable. */
export async function validTeam(
  declarations: Declarations,
  target?: string,
  options?: Sharing,
): Promise<Team> {
  const team = await readTeam(declarations, options);
  throwOnErrors("invalid_declarations", team.diagnostics);
  const diagnostics = team.unusable.find(({ name }) => name === target)?.causes;
  if (diagnostics) {
    const msg = diagnostics.map(formatDiagnostic).join("\n");
    throw new TroupeError("validation", "unusable_channel", msg, { diagnostics });
  }
  const unread = team.unread.find(({ name }) => name === target);
  if (unread) {
    const msg = `Nobody is called "${target}".\n${formatDiagnostic(unread.cause)}`;
    throw new TroupeError("not_found", "no_such_persona", msg);
  }
  return team;
}

/** Like `validTeam`, for a caller that only lists it. */
export async function validOutline(declarations: Declarations): Promise<TeamOutline> {
  const { root, env, cache, clock } = declarations;
  const outline = await withParseCache(cache, "outline", (cache) =>
    outlineTeam({ root, userPath: userFolder(env), home: env.HOME, cache, now: clock.now() }),
  );
  return outline ?? validTeam(declarations);
}

/** What a new operation runs on. A guard is never skipped, so the rules must load too. */
export async function withRules(declarations: Declarations, team: Team): Promise<LiveCatalogue> {
  const gateway = await readGateway(declarations);
  const conventions = await gatherConventions(declarations.root);
  throwOnErrors("invalid_declarations", [
    ...conventionsProblems(conventions, team),
    ...ruleProblems(team, gateway),
  ]);
  // Save a copy of the daily budget now, since `nxs.yaml` may be broken by the time that a host reads it.
  if (team.dailyBudget)
    await dailyBudgetOf({ root: declarations.root, files: declarations.cache }).refresh();
  return liveCatalogue(team, rulebookOf(team, gateway), conventions);
}
