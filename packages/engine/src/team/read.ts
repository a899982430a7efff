import { throwOnErrors } from "@troupe/core";
import { loadTeam, type Team } from "@troupe/declarations";
import type { Call } from "../workspace/call.js";
import type { Site } from "../workspace/site.js";
import { type Catalogue, frozenCatalogue, type LiveCatalogue, liveCatalogue } from "./catalogue.js";
import { openParseCache } from "./parse-cache.js";

/** The declarations as they are on disk now, with their problems. */
export async function readTeam({ root, files }: Site): Promise<Team> {
  const cache = openParseCache(files);
  const team = await loadTeam({ root, cache });
  cache.save();
  return team;
}

/** The same, for whatever cannot go on while a declaration is wrong. */
export async function currentCatalogue(site: Site): Promise<LiveCatalogue> {
  const team = await readTeam(site);
  throwOnErrors("invalid_declarations", team.diagnostics);
  return liveCatalogue(team);
}

export function catalogueOf({ store }: Site, operation: string): Catalogue {
  return frozenCatalogue(store, store.operations.load(operation).operation.catalogue);
}

/** A person sees the folder; a session sees what its operation runs on. */
export async function catalogueFor({ site, caller }: Call): Promise<Catalogue> {
  return caller.kind === "session" ? catalogueOf(site, caller.operation) : currentCatalogue(site);
}
