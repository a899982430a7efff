// How the terminal and the dashboard both read and put a state. It imports no code, so a page can load it.
import type { Activity, OperationView, ThreadStatus, ThreadSummary } from "../api/chat.js";

export type Tone = "busy" | "waiting" | "queued" | "attention" | "failed" | "done" | "quiet";

export interface Words {
  tone: Tone;
  label: string;
}

const QUEUED = {
  a_slot: "queued for a free slot",
  a_host: "queued until a host starts",
  a_machine: "waiting for its machine to pick it up",
  credentials: "queued without a model key",
};

const OUTAGES: Record<string, string> = {
  model_rate_limited: "a rate limit",
  model_unreachable: "a failed connection",
};

/** What the persona or channel that serves a thread is doing. `nextTry` words an outage's end. */
export function activityWords(
  thread: ThreadStatus,
  operation: OperationView,
  nextTry: (until: string) => string,
): Words {
  const { activity } = thread;
  switch (activity.kind) {
    case "working":
      return { tone: "busy", label: thread.target === "channel" ? "summarizing" : "working" };
    case "checking":
      return { tone: "busy", label: "checking preconditions" };
    case "queued": {
      const tone = activity.for === "credentials" ? "failed" : "queued";
      return { tone, label: queuedFor(activity, operation) };
    }
    case "stopping":
      return { tone: "queued", label: "stopping" };
    case "waiting": {
      const names = new Set(activity.on.map((id) => nameIn(operation, id)));
      return { tone: "waiting", label: `waiting for ${[...names].join(", ")}` };
    }
    case "across_border":
      return { tone: "waiting", label: "waiting for the other workspace" };
    case "outage": {
      const what = OUTAGES[activity.cause.code] ?? "an outage";
      return { tone: "attention", label: `waiting out ${what}, ${nextTry(activity.until)}` };
    }
    case "needs_decision":
      return { tone: "attention", label: `needs a decision from ${thread.opener}` };
    case "interrupted":
      return { tone: "failed", label: "interrupted" };
    case "done":
      return endingWords(thread);
  }
}

export function endingWords(thread: ThreadSummary): Words {
  const { border, state } = thread;
  if (border) return { tone: border.state === "completed" ? "done" : "quiet", label: border.state };
  if (state === "withdrawn") return { tone: "quiet", label: state };
  if (state === "stale") return { tone: "failed", label: "timed out" };
  if (thread.needs_rework) return { tone: "attention", label: "asked for rework" };
  if (thread.substituted) return { tone: "failed", label: "ended without answering" };
  if (thread.escalated) return { tone: "attention", label: "escalated" };
  return { tone: "done", label: state };
}

export const lacksKey = ({ threads }: OperationView) =>
  threads.some(({ activity }) => activity.kind === "queued" && activity.for === "credentials");

/** It is this machine's to run, and never will be: trust that is added later does not reach back. */
export const isBarred = ({ open, untrusted, machine }: OperationView) =>
  Boolean(open && untrusted && machine?.here);

function queuedFor(activity: Activity & { kind: "queued" }, operation: OperationView): string {
  if (activity.for === "an_app") {
    return `queued for an app with the ${activity.needs.join(" and the ")}`;
  }
  if (activity.for !== "the_working_copy") return QUEUED[activity.for];
  const queue = operation.working_tree_queue;
  const place = queue ? `, number ${queue.place} in line behind its holder ${queue.holder}` : "";
  const where = activity.behind ? `, behind ${nameIn(operation, activity.behind)}` : place;
  return `queued for the working copy${where}`;
}

function nameIn({ threads }: OperationView, id: string): string {
  return threads.find(({ thread_id }) => thread_id === id)?.to ?? id;
}
