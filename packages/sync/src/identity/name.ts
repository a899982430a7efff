import { existsSync } from "node:fs";
import { TroupeError } from "@troupe/core";
import { type Environment, gitOutput } from "@troupe/exec";
import { type Caller, checkPerson, type OpenWorkspace } from "@troupe/workspace";
import { workspaceKey } from "./keys.js";
import { register, registrationOf, storedName, whereaboutsOf } from "./registrations.js";

/** What a workspace's name is read from. */
export type Named = Pick<OpenWorkspace, "storage" | "workingCopy" | "env">;

/** The name that is stored, or else the one that the git origin gives. */
export function knownName({ storage, workingCopy, env }: Named): string | undefined {
  return storedName(storage.files) ?? nameFromOrigin(workingCopy, env);
}

/** The workspace's name. Asking for it stores it, and registers the workspace where it is now. */
export function workspaceName(workspace: Named): string {
  const {
    storage: { root },
    env,
  } = workspace;
  if (!existsSync(root)) {
    const msg = `${root} has been moved or deleted. If it has moved, run \`nxs name\` where it is now.`;
    throw new TroupeError("not_found", "workspace_gone", msg);
  }
  const name = knownName(workspace);
  if (!name) {
    const msg = `${root} has no name, and no git origin that gives one. Set it with \`nxs name OWNER/REPO\`.`;
    throw new TroupeError("not_found", "no_workspace_name", msg);
  }
  register(env, { name, root });
  return name;
}

export function identity(
  who: Named & { caller: Caller },
  name?: string,
): { name: string; key: string } {
  const { storage, env, caller } = who;
  if (name !== undefined) {
    checkPerson(caller, "name the workspace");
    register(env, { name: checkName(name), root: storage.root });
  }
  return { name: workspaceName(who), key: workspaceKey(storage.files).key };
}

/** The error does not quote the name, since a URL given by mistake may hold a password. */
export function checkName(name: string): string {
  if (isWorkspaceName(name)) return name;
  const msg =
    "A workspace's name is OWNER/REPO, such as acme/app: two parts of up to 100 letters, digits, dots, hyphens and underscores.";
  throw new TroupeError("validation", "invalid_workspace_name", msg);
}

function isWorkspaceName(text: string): boolean {
  const parts = text.split("/");
  return parts.length === 2 && parts.every((part) => /^(?!\.+$)[\w.~-]{1,100}$/.test(part));
}

/** The last two parts of a remote's path. A remote that is a folder has no owner, and gives none. */
export function nameInRemote(remote: string): string | undefined {
  const path = pathOf(remote)?.replace(/(\.git)?\/*$/, "") ?? "";
  // Azure DevOps puts `_git` between the project and the repository.
  const parts = path.split("/").filter((part) => part && part !== "_git");
  const name = parts.slice(-2).join("/");
  return isWorkspaceName(name) ? name : undefined;
}

/** A remote's path. It never includes the part before the host, which may hold a password. */
function pathOf(remote: string): string | undefined {
  if (!remote.includes("://")) return /^(?:[^/]*@)?(?:\[.*?\]|[^/:]+):([^@]*)$/.exec(remote)?.[1];
  const url = URL.canParse(remote) ? new URL(remote) : undefined;
  return url?.host && !url.pathname.includes("@") ? url.pathname : undefined;
}

function nameFromOrigin(root: string, { PATH, HOME }: Environment): string | undefined {
  const remote = gitOutput(["remote", "get-url", "origin"], { cwd: root, env: { PATH, HOME } });
  return remote === undefined ? undefined : nameInRemote(remote.trim());
}

/** The folder of another workspace on this machine. */
export function neighbourRoot(
  { env, storage: { store } }: Omit<Named, "workingCopy">,
  name: string,
): string {
  const found = registrationOf(env, name);
  if (found && whereaboutsOf(env, found) === "present") return found.root;
  const remedy = "A person registers it by running `nxs name` in its folder.";
  if (found || store.trust.get("workspace", name)) {
    const msg = `The workspace ${name} is not on this machine, or has moved. ${remedy}`;
    throw new TroupeError("not_found", "not_on_this_machine", msg);
  }
  const msg = `No workspace called ${name} is known here. ${remedy}`;
  throw new TroupeError("not_found", "workspace_unknown", msg);
}
