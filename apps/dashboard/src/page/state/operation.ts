import type { OperationView, ThreadStatus } from "@troupe/engine";

export const rootOf = (operation: OperationView) => operation.threads[0] as ThreadStatus;

export const lacksKey = ({ threads }: OperationView) =>
  threads.some(({ activity }) => activity.kind === "queued" && activity.for === "credentials");

/** It is this machine's to run, and never will be: trust that is added later does not reach back. */
export const isBarred = ({ open, untrusted, machine }: OperationView) =>
  Boolean(open && untrusted && machine?.here);

/** Whether it stands still until a person acts. */
export const needsPerson = (operation: OperationView) =>
  operation.needs_decision || operation.interrupted || lacksKey(operation) || isBarred(operation);
