import { formatDiagnostic, TroupeError, throwOnErrors } from "@troupe/core";
import { loadTeam, type Team } from "@troupe/declarations";
import type { Call } from "../workspace/call.js";
import { userFolder } from "../workspace/home.js";
import type { Site } from "../workspace/site.js";
import { type Catalogue, frozenCatalogue, type LiveCatalogue, liveCatalogue } from "./catalogue.js";
import { openParseCache } from "./parse-cache.js";

/** The declarations as they are on disk now, with their problems. */
export async function readTeam({ root, files, env }: Site): Promise<Team> {
  const cache = openParseCache(files);
  const team = await loadTeam({ root, userPath: userFolder(env), cache });
  cache.save();
  return team;
}

/** The same, for whatever cannot go on while a declaration is wrong, or while `target` is. */
export async function currentCatalogue(site: Site, target?: string): Promise<LiveCatalogue> {
  const team = await readTeam(site);
  throwOnErrors("invalid_declarations", team.diagnostics);
  const diagnostics = team.unusable.find(({ name }) => name === target)?.causes;
  if (diagnostics) {
    const msg = diagnostics.map(formatDiagnostic).join("\n");
    throw new TroupeError("validation", "unusable_channel", msg, { diagnostics });
  }
  return liveCatalogue(team);
}

export function catalogueOf({ store }: Site, operation: string): Catalogue {
  return frozenCatalogue(store, store.operations.load(operation).operation.catalogue);
}

/** A person sees the folder; a session sees what its operation runs on. */
export async function catalogueFor({ site, caller }: Call): Promise<Catalogue> {
  return caller.kind === "session" ? catalogueOf(site, caller.operation) : currentCatalogue(site);
}
