import type { OperationView, ThreadStatus, ThreadSummary } from "@troupe/engine";
import { bold, cyan, dim, green, oneLine, red, type Text, yellow } from "../terminal/text.js";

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

/** What the persona or channel that serves a thread is doing, in a few words. */
export function renderActivity(thread: ThreadStatus, operation: OperationView): Text {
  const { activity } = thread;
  const nameOf = (id: string) => operation.threads.find((t) => t.thread_id === id)?.to ?? id;
  switch (activity.kind) {
    case "working":
      return green(thread.target === "channel" ? "summarizing" : "working");
    case "queued":
      if (activity.for === "an_app") {
        return yellow(`queued for an app with the ${activity.needs.join(" and the ")}`);
      }
      if (activity.for !== "the_working_copy") {
        return (activity.for === "credentials" ? red : yellow)(QUEUED[activity.for]);
      }
      return yellow([
        "queued for the working copy",
        activity.behind ? `, behind ${nameOf(activity.behind)}` : placeInLine(operation),
      ]);
    case "waiting":
      return cyan(`waiting for ${[...new Set(activity.on.map(nameOf))].join(", ")}`);
    case "needs_decision":
      return yellow(`needs a decision from ${thread.opener}`);
    case "checking":
      return green("checking preconditions");
    case "outage": {
      const what = OUTAGES[activity.cause.code] ?? "an outage";
      return yellow(`waiting out ${what}, next try at ${activity.until.slice(11, 19)}Z`);
    }
    case "across_border":
      return cyan("waiting for the other workspace");
    case "stopping":
      return yellow("stopping");
    case "interrupted":
      return red("interrupted");
    case "done":
      return thread.state === "stale" && !thread.border ? red("timed out") : dim(endingOf(thread));
  }
}

function placeInLine({ working_tree_queue: queue }: OperationView): string {
  return queue ? `, number ${queue.place} in line behind its holder ${queue.holder}` : "";
}

/** Whom a thread is to, with its place in a round. A first round and a first pass go without saying. */
export function renderSeat({ to, round, step, pass }: ThreadSummary): Text {
  const place = [
    ...(round && round > 1 ? [`round ${round}`] : []),
    ...(step ? [`step ${oneLine(step)}`] : []),
    ...(pass && pass > 1 ? [`pass ${pass}`] : []),
  ];
  return [bold(to), place.length > 0 ? ` [${place.join(", ")}]` : ""];
}

export function renderBorder({ border, activity }: ThreadStatus): Text {
  if (!border) return "";
  // What is done has its state for an activity.
  return cyan(` [${border.workspace}${activity.kind === "done" ? "" : `: ${border.state}`}]`);
}

export function endingOf(thread: ThreadSummary): string {
  if (thread.border) return thread.border.state;
  if (thread.state === "withdrawn" || thread.state === "stale") return thread.state;
  if (thread.needs_rework) return "asked for rework";
  if (thread.substituted) return "ended without answering";
  return thread.escalated ? "escalated" : thread.state;
}
