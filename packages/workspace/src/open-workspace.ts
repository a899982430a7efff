import type { Clock, Ids } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import type { Declarations } from "./catalogue/read.js";
import { Storage } from "./storage/storage.js";

/**
 * A workspace as one process holds it. The declarations, the storage and the working copy are separate
 * values, so that a function takes only those that it uses.
 */
export interface OpenWorkspace {
  /** Where the declarations are. */
  declarations: Declarations;
  /** Where the state is. */
  storage: Storage;
  /** The folder in which operations work. */
  workingCopy: string;
  /** The process's environment. */
  env: Environment;
}

interface Options {
  /** The file that declares rules and workflows, absolute. */
  config?: string | undefined;
  clock?: Clock;
  ids?: Ids;
}

/** It creates and opens nothing until that is needed. Close its storage after use. */
export function workspaceAt(root: string, env: Environment, options: Options = {}): OpenWorkspace {
  const storage = new Storage(root, env, options.clock, options.ids);
  const { files: cache, clock } = storage;
  const declarations = { root, config: options.config, env, cache, clock };
  return { declarations, storage, workingCopy: root, env };
}
