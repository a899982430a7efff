import { TroupeError } from "@troupe/core";
import type { WorkspaceIdentity } from "../api/trust.js";
import { type Call, checkPerson } from "../workspace/call.js";
import type { Site } from "../workspace/site.js";
import { workspaceKey } from "./keys.js";
import { isWorkspaceName, nameFromOrigin } from "./origin.js";
import { register, storedName } from "./registrations.js";

/** The workspace's name. Asking for it stores it, and registers the workspace where it is now. */
export function workspaceName({ root, env }: Site): string {
  const name = storedName(root) ?? nameFromOrigin(root, env);
  if (!name) {
    const msg = `${root} has no name, and no git origin that gives one. Set it with \`nxs name OWNER/REPO\`.`;
    throw new TroupeError("not_found", "no_workspace_name", msg);
  }
  register(env, { name, root });
  return name;
}

export function identity(call: Call, name?: string): WorkspaceIdentity {
  const { site } = call;
  if (name !== undefined) {
    checkPerson(call, "name the workspace");
    register(site.env, { name: checkName(name), root: site.root });
  }
  return { name: workspaceName(site), key: workspaceKey(site.files).key };
}

/** The text is not repeated, since a URL given by mistake may hold a password. */
export function checkName(name: string): string {
  if (isWorkspaceName(name)) return name;
  const msg =
    "A workspace's name is OWNER/REPO, such as acme/app: two parts of up to 100 letters, digits, dots, hyphens and underscores.";
  throw new TroupeError("validation", "invalid_workspace_name", msg);
}
