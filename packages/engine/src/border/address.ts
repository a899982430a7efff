import { workspaceName } from "../identity/name.js";
import { nameFromOrigin } from "../identity/origin.js";
import { storedName } from "../identity/registrations.js";
import type { Site } from "../workspace/site.js";
import { visit } from "./neighbour.js";
import { checkTrusts } from "./trust.js";

/**
 * Whom a full address means: a handle here, or a persona of a workspace that is within reach. Whether
 * that persona exists is for the other side to say.
 */
export async function resolveAddress(
  site: Site,
  { workspace, handle }: { workspace: string; handle: string },
): Promise<string> {
  if (workspace === (storedName(site.root) ?? nameFromOrigin(site.root, site.env))) return handle;
  await visit(site, workspace, (there) => {
    checkTrusts(site, there);
    // Registers this workspace where it is now, so that the answer finds it.
    workspaceName(site);
    checkTrusts(there, site);
  });
  return `${workspace}/${handle}`;
}
