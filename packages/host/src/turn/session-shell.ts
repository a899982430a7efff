import { findPersona } from "@troupe/coordinator";
import { sandboxFor } from "@troupe/declarations";
import type { Access } from "@troupe/permissions";
import type { Turn } from "@troupe/runtime";
import { mayEdit, runsCommands } from "@troupe/services";
import type { Catalogue, OpenWorkspace, Storage } from "@troupe/workspace";
import { openShell } from "../sandbox/index.js";
import { callerOf, currentSession, type SenderFor, type SessionRef } from "./session.js";
import { groupRecordIn, shellEnvironment } from "./shell.js";

interface Owner {
  ref: SessionRef;
  token: string;
  access: Access;
  catalogue: Catalogue;
  senderFor: SenderFor;
}

export function sessionShell(
  place: OpenWorkspace,
  { ref, token, access, catalogue, senderFor }: Owner,
  options: Parameters<Turn["openShell"]>[0],
) {
  const { storage, env } = place;
  const { operation } = ref;
  const persona = findPersona(catalogue, currentSession(ref).persona);
  return openShell(
    place,
    {
      ...confinementOf(storage, operation, access),
      settings: runsCommands(access) ? sandboxFor(persona, catalogue.settings) : "off",
      caller: () => senderFor(callerOf(ref)),
    },
    {
      ...options,
      cwd: access.root,
      env: shellEnvironment(storage, env, token),
      processes: groupRecordIn(storage),
    },
  );
}

/** What a session's commands may read and write. */
export function confinementOf(storage: Storage, operation: string, access: Access) {
  return {
    operation,
    worktree: worktreeOf(storage, operation),
    mayWrite: mayEdit(access),
    governing: access.governing ?? [],
    needed: [access.folder, ...(access.skillFolders ?? [])],
    deny: { read: access.deny ?? [], write: access.deny ?? [] },
  };
}

export function worktreeOf({ store }: Storage, operation: string) {
  const { path, branch } = store.operations.load(operation).operation.worktree ?? {};
  return path && branch ? { path, branch } : undefined;
}
