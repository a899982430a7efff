import { type Diagnostic, formatDiagnostic, TroupeError, throwOnErrors } from "@troupe/core";
import { loadTeam, type Team } from "@troupe/declarations";
import type { Gateway } from "@troupe/declarations/rules";
import { readGateway } from "../rules/registry.js";
import { schemaProblems } from "../workflows/schema-problems.js";
import type { Call } from "../workspace/call.js";
import { userFolder } from "../workspace/home.js";
import type { Site } from "../workspace/site.js";
import { type Catalogue, type LiveCatalogue, liveCatalogue } from "./catalogue.js";
import { conventionsProblems } from "./conventions.js";
import { frozenCatalogue } from "./frozen-catalogue.js";
import { withParseCache } from "./parse-cache.js";
import { rulebookOf, ruleProblems } from "./rulebook.js";

/** The declarations as they are on disk now, with their problems. */
export async function readTeam({ root, files, env, clock }: Site): Promise<Team> {
  return withParseCache(files, "team", (cache) =>
    loadTeam({ root, userPath: userFolder(env), cache, now: clock.now() }),
  );
}

/** The same, for whatever cannot go on while a declaration is wrong, or while `target` is. */
export async function soundTeam(site: Site, target?: string): Promise<Team> {
  const team = await readTeam(site);
  throwOnErrors("invalid_declarations", team.diagnostics);
  const diagnostics = team.unusable.find(({ name }) => name === target)?.causes;
  if (diagnostics) {
    const msg = diagnostics.map(formatDiagnostic).join("\n");
    throw new TroupeError("validation", "unusable_channel", msg, { diagnostics });
  }
  return team;
}

/** Every problem of the team and of the rules. */
export async function problemsOf(site: Site, team: Team, gateway: Gateway): Promise<Diagnostic[]> {
  return [
    ...team.diagnostics,
    ...conventionsProblems(site.root, team),
    ...ruleProblems(team, gateway),
    ...(await schemaProblems(gateway)),
  ];
}

/** What a new operation runs on. A guard is never skipped, so the rules must load too. */
export async function withRules(
  call: Pick<Call, "site" | "options">,
  team: Team,
): Promise<LiveCatalogue> {
  const gateway = await readGateway(call);
  throwOnErrors("invalid_declarations", [
    ...conventionsProblems(call.site.root, team),
    ...ruleProblems(team, gateway),
  ]);
  return liveCatalogue(team, rulebookOf(team, gateway));
}

export function catalogueOf({ store }: Site, operation: string): Catalogue {
  return frozenCatalogue(store, store.operations.load(operation).operation.catalogue);
}

/** A person sees the folder; a session sees what its operation runs on. */
export async function catalogueFor(call: Call): Promise<Catalogue> {
  const { site, caller } = call;
  if (caller.kind === "session") return catalogueOf(site, caller.operation);
  return withRules(call, await soundTeam(site));
}
