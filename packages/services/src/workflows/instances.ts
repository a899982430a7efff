import { TroupeError } from "@troupe/core";
import type { ChildOptions } from "@troupe/exec";
import type { Enclosed } from "@troupe/exec/sandbox";
import type { Author, Instance, Refusal } from "@troupe/workflows";
import { type Caller, findThread, type OpenWorkspace, type Storage } from "@troupe/workspace";
import { isInScope, type Reader, type TeamCaller } from "../calls/callers.js";
import type { Sender, Viewer } from "../chat/context.js";
import { notVisible, visibilityFor } from "../chat/visibility.js";
import type { WorkflowCallOptions } from "./api.js";

/** Somebody whose call may run an instance's executors. */
export interface WorkflowCaller
  extends TeamCaller,
    WorkflowPowers,
    Pick<OpenWorkspace, "workingCopy"> {
  env: OpenWorkspace["env"];
  /** For a caller in a sandbox: no workflow starts from files that have changed since this time. */
  filesAsOf?: number;
}

/** An executor acts for whoever set the instance moving, who need not be the caller. */
export interface WorkflowPowers {
  senderFor(caller: Caller): Sender & Viewer & WorkflowPowers;
  /** Undefined if it is turned off. */
  sandboxOf(who: WorkflowCaller, setting: Setting): Promise<Enclosure | undefined>;
}

/** For whom a program runs, and where. */
export interface Setting extends Pick<Instance, "startedBy" | "config"> {
  /** The session or the agent that has set it off. */
  by: Author;
  /** The `$.run.repo_root` of the topmost parent. */
  root: string;
  /** A folder that it has to read. */
  scratch: string;
}

/** A sandbox for programs that their caller starts and ends itself. */
export interface Enclosure {
  /** The words to put before a command, and the environment to start it in. It gets `env` as well. */
  enclose(inside: Pick<ChildOptions, "cwd" | "env">): Promise<Enclosed>;
  /** A note, if the sandbox refused something to this command. */
  denialIn(command: string, output: string): string[];
  close(): Promise<void>;
}

export function findInstance({ store }: Storage, id: string): Instance {
  const instance = store.instances.get(id);
  if (instance) return instance;
  const msg = `There is no workflow instance ${JSON.stringify(id)}. \`nxs workflow list\` shows them.`;
  throw new TroupeError("not_found", "UNKNOWN_WORKFLOW", msg);
}

export function authorOf(
  { caller }: Pick<Reader, "caller">,
  { asAgent }: WorkflowCallOptions = {},
): Author {
  const { name } = caller;
  if (caller.kind === "session") return { kind: "session", name, session: caller.session };
  return { kind: asAgent || caller.inStep || caller.isAgent ? "agent" : "person", name };
}

/** Where a call has left an instance, and what went wrong on the way. */
export interface Reached {
  instance: Instance;
  error?: Refusal | undefined;
}

/** An instance holds the answers that it asked for, so a reader sees it only if they may read those threads. */
export function maySee(reader: Reader, { threads, startedBy }: Instance): boolean {
  const { operations } = reader.storage.store;
  const owner = startedBy.kind === "session" ? operations.ofSession(startedBy.session) : undefined;
  if (!isInScope(reader, owner)) return false;
  if (reader.caller.kind === "person") return true;
  return threads.every((id) => {
    const { state, thread } = findThread(reader.storage, id);
    return visibilityFor(reader, state, thread) === "all";
  });
}

export function visible(reader: Reader, instance: Instance): Instance {
  if (maySee(reader, instance)) return instance;
  throw notVisible(`Instance ${instance.id}`);
}

export function findVisible(reader: Reader, id: string): Instance {
  return visible(reader, findInstance(reader.storage, id));
}

/** A session's instance sends with that session's rights, which no other operation may borrow. */
export function findMovable(reader: Reader, id: string): Instance {
  const { storage, caller } = reader;
  const instance = findVisible(reader, id);
  const { startedBy } = instance;
  if (caller.kind === "person" || startedBy.kind !== "session") return instance;
  if (storage.store.operations.ofSession(startedBy.session) === caller.operation) return instance;
  const msg = `Instance ${id} belongs to another operation than yours. Start one of your own.`;
  throw new TroupeError("refused", "not_your_instance", msg);
}
