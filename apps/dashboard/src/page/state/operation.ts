import type { OperationView, ThreadStatus } from "@troupe/engine";
import { isBarred, lacksKey } from "@troupe/engine/words";

export const rootOf = (operation: OperationView) => operation.threads[0] as ThreadStatus;

/** Whether it stands still until a person acts. */
export const needsPerson = (operation: OperationView) =>
  operation.needs_decision || operation.interrupted || lacksKey(operation) || isBarred(operation);
