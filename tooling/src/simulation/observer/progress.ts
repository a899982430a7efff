import type { Workspace } from "../world/workspace.js";
import type { Watcher } from "./invariant.js";
import type { OperationRecord } from "./ledger.js";

/**
 * After each commit an open operation has work in the outbox, stands in line, or waits for a person.
 * At rest the outbox is empty.
 */
export const neverStalled: Watcher = (workspace) => {
  const { ledger } = workspace;
  const isBehind = ({ id, chain }: OperationRecord) =>
    ledger.claimants.has(id) && ledger.chainAtWork !== chain;

  return {
    *committed(changed) {
      if (changed.size === 0) return;
      const owed = new Set(
        ledger
          .rows<{ operation: string }>("SELECT operation FROM outbox")
          .map(({ operation }) => operation),
      );
      for (const operation of ledger.operations.values()) {
        const { id, open } = operation;
        if (!open && owed.has(id)) yield `${id} has ended, and has work in the outbox`;
        if (
          open &&
          !owed.has(id) &&
          !isBehind(operation) &&
          !waitsForPerson(workspace, operation)
        ) {
          yield `${id} is open, and nothing is running, queued, armed or waiting for a person`;
        }
      }
    },
    *atRest() {
      for (const { key } of ledger.rows<{ key: string }>("SELECT key FROM outbox")) {
        yield `nobody carries out ${key}`;
      }
      for (const { id, open, operation } of ledger.threads.values()) {
        if (open && !ledger.operation(operation).open)
          yield `${operation} ended with ${id} unanswered`;
      }
    },
  };
};

export function waitsForPerson(
  { ledger }: Workspace,
  { id, interrupted }: OperationRecord,
): boolean {
  const { escalated, opener } = ledger.thread(id);
  return interrupted.size > 0 || (escalated && opener.kind === "person");
}
