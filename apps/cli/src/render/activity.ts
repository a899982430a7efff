import type { OperationView, ThreadStatus } from "@troupe/engine";
import { cyan, dim, green, red, type Text, yellow } from "../terminal/text.js";

const QUEUED = {
  a_slot: "queued for a free slot",
  a_host: "queued until a host starts",
  the_working_copy: "queued for the working copy",
  credentials: "queued without a model key",
};

/** What the persona that serves a thread is doing, in a few words. */
export function renderActivity(thread: ThreadStatus, { threads }: OperationView): Text {
  const { activity } = thread;
  switch (activity.kind) {
    case "working":
      return green("working");
    case "queued":
      return (activity.for === "credentials" ? red : yellow)(QUEUED[activity.for]);
    case "waiting": {
      const names = activity.on.map((id) => threads.find((t) => t.thread_id === id)?.to ?? id);
      return cyan(`waiting for ${[...new Set(names)].join(", ")}`);
    }
    case "needs_decision":
      return yellow(`needs a decision from ${thread.opener}`);
    case "checking":
      return green("checking preconditions");
    case "stopping":
      return yellow("stopping");
    case "interrupted":
      return red("interrupted");
    case "done":
      return dim(endingOf(thread));
  }
}

export function endingOf(
  thread: Pick<ThreadStatus, "state" | "escalated" | "substituted">,
): string {
  if (thread.state === "withdrawn" || thread.state === "stale") return thread.state;
  if (thread.substituted) return "ended without answering";
  return thread.escalated ? "escalated" : thread.state;
}
