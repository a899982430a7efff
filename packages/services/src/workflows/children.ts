// Instances that other instances have started.

import { existsSync, realpathSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { TroupeError } from "@troupe/core";
import { isWithin } from "@troupe/exec/sandbox";
import {
  type ChildCall,
  childrenOf,
  hasEnded,
  type Instance,
  present,
  type StartRequest,
  type Step,
  start,
} from "@troupe/workflows";
import type { Storage } from "@troupe/workspace";
import { type Committed, commitToInstance } from "./commit.js";
import { definitionOf } from "./frozen.js";
import { findInstance } from "./instances.js";

/** Starts the child, unless another process just has. A refusal is thrown. */
export function startChild(
  storage: Storage,
  parent: Instance,
  { execution }: Step,
  { child: id, definitionId, input, repoRoot }: ChildCall,
): Committed {
  const { definition, startedBy, config, threads, parent: above } = parent;
  const root = repoRoot === undefined ? parent.root : rootWithin(storage, parent, repoRoot);
  const depth = (above?.depth ?? 0) + 1;
  const width = (above?.width ?? 1) * (execution.branches?.length ?? 1);
  const lineage = { id: parent.id, depth, width, threads };
  const inherited = { definition, startedBy, config, root };
  const request: StartRequest = { ...inherited, id, runId: null, input, parent: lineage };
  return commitToInstance(storage, {
    by: execution.by,
    load(store) {
      if (childrenOf(findInstance(storage, parent.id)).includes(id)) return store.instances.get(id);
      throw new TroupeError("refused", "CANCELLED", "Its parent no longer waits for it.");
    },
    decide: (rival, moment) =>
      rival
        ? { instance: rival, facts: [] }
        : start(
            definitionOf(storage, { definition, definitionId, root }),
            request,
            execution.by,
            moment,
          ),
  });
}

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Symbolic links are resolved before the check, so that none can lead outside. */
function rootWithin(storage: Storage, parent: Instance, wanted: string): string {
  const own = definitionOf(storage, parent).root;
  const folder = resolve(own, wanted);
  const real = isFolder(folder) && realpathSync(folder);
  const top = realpathSync(storage.root);
  if (real && [top, realpathSync(own)].some((it) => isWithin(it, real))) return relative(top, real);
  const msg = `repoRoot must be a folder inside ${own}, and ${JSON.stringify(wanted)} is none.`;
  throw new TroupeError("refused", "INVALID_REPO_ROOT", msg);
}

/**
 * How the child has ended, if it has. A halted child can be resumed, so its parent waits. But a halted branch counts as
 * failed, unless it was only interrupted, since the join may do without it.
 */
export function endOfChild(storage: Storage, child: Instance, { branch }: Step) {
  const { status, message, halted } = present(definitionOf(storage, child), child).result;
  const name = `${child.id}, an instance of ${child.definitionId},`;
  if (status === "succeeded") return {};
  if (status === "failed")
    return { fault: `${name} has failed in the state "${child.state}". ${message ?? ""}`.trim() };
  if (branch === undefined || !halted || halted.code === "EXECUTOR_INTERRUPTED") return undefined;
  return { fault: `${name} has halted. ${halted.message}` };
}

export function rootOf(storage: Storage, instance: Instance): Instance {
  const { parent } = instance;
  return parent ? rootOf(storage, findInstance(storage, parent.id)) : instance;
}

/** The `$.run.repo_root` of the topmost parent, which no `repoRoot` has changed. */
export const topFolderOf = (storage: Storage, instance: Instance): string =>
  definitionOf(storage, rootOf(storage, instance)).root;

/** The unfinished children, each followed by its own unfinished descendants. */
export function openDescendants(storage: Storage, instance: Instance): Instance[] {
  return childrenOf(instance)
    .flatMap((id) => storage.store.instances.get(id) ?? [])
    .filter((child) => !hasEnded(definitionOf(storage, child), child))
    .flatMap((child) => [child, ...openDescendants(storage, child)]);
}
