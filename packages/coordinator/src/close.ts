import { TroupeError } from "@troupe/core";
import type { Draft } from "./draft.js";
import { sessionsServing, threadOf, treeOf } from "./queries.js";
import type { Party, Thread } from "./state.js";

export function withdraw(draft: Draft, from: Party, id: string): void {
  const { operation } = draft.state;
  if (from.kind !== "person") {
    throw new TroupeError("refused", "people_only", "Only a person may withdraw an operation.");
  }
  if (id !== operation.id) {
    throw new TroupeError(
      "validation",
      "not_a_root",
      `An operation is withdrawn whole, by its root: \`nxc withdraw --thread ${operation.id}\`.`,
    );
  }
  const root = threadOf(draft.state, id);
  if (root.state === "withdrawn") return;
  if (!operation.open) {
    throw new TroupeError("conflict", "already_ended", `Operation ${id} has already ended.`);
  }
  close(draft, root, "withdrawn");
}

/** Closes a thread for good, with all the work that hangs under it. */
export function close(draft: Draft, thread: Thread, as: "stale" | "withdrawn"): void {
  closeBelow(draft, thread);
  draft.record({ type: "thread-closed", thread: thread.id, as });
  stopSessions(draft, treeOf(draft.state, thread));
}

/** Withdraws what is still open under a thread, since nobody is left to read its answer. */
export function closeBelow(draft: Draft, top: Thread): void {
  const open = treeOf(draft.state, top).filter(
    ({ id, state }) => id !== top.id && state === "open",
  );
  for (const { id } of open) draft.record({ type: "thread-closed", thread: id, as: "withdrawn" });
  stopSessions(draft, open);
}

function stopSessions(draft: Draft, threads: Thread[]): void {
  for (const { id, phase } of sessionsServing(draft.state, threads)) {
    if (phase !== "idle" && phase !== "stopping") {
      draft.record({ type: "session-stopped", session: id });
    }
  }
}
