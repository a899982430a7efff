import type { OperationView, ThreadStatus } from "@troupe/engine";
import { clock } from "../state/clock.js";
import { isBarred, rootOf } from "../state/operation.js";
import type { Status } from "./basics.js";
import { timeOfDay } from "./times.js";

const QUEUED = {
  a_slot: "queued for a free slot",
  a_host: "queued until a host starts",
  a_machine: "waiting for its machine to pick it up",
  credentials: "queued without a model key",
};

/** What a thread is doing or waiting for. */
export function statusOfThread(thread: ThreadStatus, operation: OperationView): Status {
  const { activity } = thread;
  const nameOf = (id: string) => operation.threads.find((t) => t.thread_id === id)?.to ?? id;
  const waiting = (label: string): Status => ({ tone: "waiting", label });
  switch (activity.kind) {
    case "working":
      return { tone: "busy", label: thread.target === "channel" ? "summarizing" : "working" };
    case "checking":
      return { tone: "busy", label: "checking preconditions" };
    case "queued": {
      if (activity.for === "an_app") {
        return waiting(`queued for an app with the ${activity.needs.join(" and the ")}`);
      }
      if (activity.for === "credentials") return { tone: "failed", label: QUEUED.credentials };
      if (activity.for !== "the_working_copy") return waiting(QUEUED[activity.for]);
      const queue = operation.working_tree_queue;
      const place = queue ? `, number ${queue.place} in line` : "";
      const where = activity.behind ? `, behind ${nameOf(activity.behind)}` : place;
      return waiting(`queued for the working copy${where}`);
    }
    case "waiting":
      return waiting(`waiting for ${[...new Set(activity.on.map(nameOf))].join(", ")}`);
    case "outage": {
      const due = Date.parse(activity.until) <= clock.get();
      const next = due ? "trying again" : `next try ${timeOfDay(activity.until)}`;
      return { tone: "attention", label: `model outage, ${next}` };
    }
    case "across_border":
      return waiting("waiting for the other workspace");
    case "stopping":
      return waiting("stopping");
    case "needs_decision":
      return { tone: "attention", label: "needs a decision" };
    case "interrupted":
      return { tone: "failed", label: "interrupted" };
    case "done":
      return endingOf(thread);
  }
}

function endingOf({ border, state, needs_rework, substituted, escalated }: ThreadStatus): Status {
  if (border) return { tone: border.state === "completed" ? "done" : "quiet", label: border.state };
  if (state === "withdrawn") return { tone: "quiet", label: state };
  if (state === "stale") return { tone: "failed", label: "timed out" };
  if (needs_rework) return { tone: "attention", label: "asked for rework" };
  if (substituted) return { tone: "failed", label: "ended without answering" };
  return escalated ? { tone: "attention", label: "escalated" } : { tone: "done", label: state };
}

/** What matters most in the whole tree. */
export function statusOfOperation(operation: OperationView): Status {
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
