import type { History, OperationRecord } from "./history.js";
import type { Watcher } from "./invariant.js";

/**
 * After each commit an open operation has work in the outbox, or waits for the working copy or a person.
 * At rest the outbox is empty.
 */
export const neverStalled: Watcher = ({ history }) => {
  const waitsForWorkingCopy = ({ id, chain }: OperationRecord) =>
    history.claimants.has(id) && history.chainWithWorkingCopy !== chain;

  return {
    *committed(changed) {
      if (changed.size === 0) return;
      const owed = new Set(
        history
          .rows<{ operation: string }>("SELECT operation FROM outbox")
          .map(({ operation }) => operation),
      );
      for (const operation of history.operations.values()) {
        const { id, open } = operation;
        if (!history.runsHere(id)) {
          if (owed.has(id)) yield `${id} runs on another machine, and has work in the outbox here`;
          continue;
        }
        if (!open && owed.has(id)) yield `${id} has ended, and has work in the outbox`;
        if (
          open &&
          !owed.has(id) &&
          !waitsForWorkingCopy(operation) &&
          !waitsForPerson(history, operation)
        ) {
          yield `${id} is open, and nothing is running, queued, armed or waiting for a person`;
        }
      }
    },
    *atRest() {
      for (const { key } of history.rows<{ key: string }>("SELECT key FROM outbox")) {
        yield `nobody carries out ${key}`;
      }
      for (const { id, open, operation } of history.threads.values()) {
        if (open && !history.operation(operation).open)
          yield `${operation} ended with ${id} unanswered`;
      }
    },
  };
};

export function waitsForPerson(history: History, { id, interrupted }: OperationRecord): boolean {
  const { escalated, opener } = history.thread(id);
  return interrupted.size > 0 || (escalated && opener.kind === "person");
}
