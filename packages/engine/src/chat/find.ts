import { type State, type Thread, threadOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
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
