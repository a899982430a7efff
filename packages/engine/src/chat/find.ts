import { type State, type Thread, threadOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import type { Caller } from "../workspace/caller.js";
import type { Site } from "../workspace/site.js";

export function findThread({ store }: Site, id: string): { state: State; thread: Thread } {
  const operation = store.operations.ofThread(id);
  if (operation === undefined) {
    throw new TroupeError(
      "not_found",
      "no_such_thread",
      `There is no thread "${id}". \`nxc threads list\` shows the threads of this workspace.`,
    );
  }
  const state = store.operations.load(operation);
  return { state, thread: threadOf(state, id) };
}

export function operationOfSession({ store }: Site, id: string): string {
  const operation = store.operations.ofSession(id);
  if (operation !== undefined) return operation;
  throw new TroupeError(
    "not_found",
    "no_such_session",
    `There is no session "${id}". \`nxc status --all\` shows each thread's session.`,
  );
}

/** The operation that a caller's command is about. A session can act in its own only. */
export function operationMeant(site: Site, caller: Caller, thread: string | undefined): string {
  if (thread === undefined) {
    if (caller.kind === "session") return caller.operation;
    throw new TroupeError(
      "validation",
      "thread_required",
      "Name the thread with --thread. `nxc status` shows the open ones.",
    );
  }
  const operation = findThread(site, thread).state.operation.id;
  if (caller.kind === "person" || caller.operation === operation) return operation;
  throw new TroupeError(
    "refused",
    "not_your_thread",
    `Thread ${thread} belongs to another operation than yours.`,
  );
}
