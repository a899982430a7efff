import { TroupeError } from "@troupe/core";
import { tryLock } from "@troupe/store";
import {
  anonymous,
  backgroundLauncher,
  type HostLink,
  linkToHost,
  type OpenWorkspace,
  type Storage,
  workspaceAt,
} from "@troupe/workspace";
import { type Named, neighbourRoot } from "../identity/name.js";
import type { Loan } from "./task.js";

/** Another workspace of this machine, with neither our session nor our credentials. Close it after use. */
export function openNeighbour(here: Named, name: string): OpenWorkspace {
  const { clock, ids } = here.storage;
  return workspaceAt(neighbourRoot(here, name), anonymous(here.env), { clock, ids });
}

export async function visit<T>(
  here: Named,
  name: string,
  work: (there: OpenWorkspace) => T | Promise<T>,
) {
  const there = openNeighbour(here, name);
  try {
    return await work(there);
  } finally {
    there.storage.close();
  }
}

/** Whether a visit failed because the workspace had left its folder, or left it meanwhile. */
export function isMissing(error: unknown): boolean {
  const codes = ["not_on_this_machine", "workspace_unknown", "workspace_gone"];
  return error instanceof TroupeError && codes.includes(error.code);
}

export function isHostLocked(storage: Storage): boolean {
  const lock = tryLock(storage.files.hostLock);
  lock?.release();
  return !lock;
}

/** Makes sure that a host sees the work that waits there. A host that has credentials keeps its own. */
export function attend(
  { storage, env }: Pick<OpenWorkspace, "storage" | "env">,
  lent?: Loan & { thread: string },
): ReturnType<HostLink["attend"]> {
  const operation = lent && storage.store.operations.ofThread(lent.thread);
  const supplies = operation && {
    lent: { [operation]: lent.credentials },
    environments: [lent.environment],
  };
  const launcher = backgroundLauncher(storage, lent?.environment.variables ?? env);
  return linkToHost(storage, { credentials: {}, ...supplies }, launcher).attend();
}
