import type { OperationView, ThreadStatus } from "@troupe/engine";
import { activityWords, isBarred, type Words } from "@troupe/engine/words";
import { clock } from "../state/clock.js";
import { rootOf } from "../state/operation.js";
import { timeOfDay } from "./times.js";

export function statusOfThread(thread: ThreadStatus, operation: OperationView): Words {
  return activityWords(thread, operation, (until) =>
    Date.parse(until) <= clock.get() ? "trying again" : `next try at ${timeOfDay(until)}`,
  );
}

/** What matters most in the whole tree. */
export function statusOfOperation(operation: OperationView): Words {
  if (isBarred(operation)) return { tone: "failed", label: "will not start" };
  if (operation.interrupted) {
    const spent = operation.cause?.code === "budget_reached";
    return { tone: "failed", label: spent ? "budget reached" : "interrupted" };
  }
  const working = operation.threads.filter(({ activity }) => activity.kind === "working");
  if (working.length > 0 && !operation.needs_decision) {
    return {
      tone: "busy",
      label: `${[...new Set(working.map(({ to }) => to))].join(", ")} working`,
    };
  }
  const held = operation.threads.find(
    ({ activity }) => !["waiting", "done"].includes(activity.kind),
  );
  return statusOfThread(held ?? rootOf(operation), operation);
}
