import { knownName, type Named, workspaceName } from "../identity/name.js";
import { visit } from "./neighbour.js";
import { checkTrusts } from "./trust.js";

/**
 * Resolves a full address to a local handle, or to a persona of a reachable workspace. The other side checks
 * whether that persona exists.
 */
export async function resolveAddress(
  here: Named,
  { workspace, handle }: { workspace: string; handle: string },
): Promise<string> {
  if (workspace === knownName(here)) return handle;
  await visit(here, workspace, (there) => {
    checkTrusts(here.storage, there.storage);
    // Registers this workspace where it is now, so that the answer finds it.
    workspaceName(here);
    checkTrusts(there.storage, here.storage);
  });
  return `${workspace}/${handle}`;
}
