import type { OperationView, WaitResult } from "@troupe/engine";
import { lines, red, type Text, yellow } from "../terminal/text.js";
import { approvalHints, branchHints, decisionHints, hints, resumeHints } from "./hint.js";
import { renderResult } from "./labels.js";
import { renderWork } from "./work.js";

/** Why a wait ended without a successful answer, and what to type now. Empty if the work succeeded. */
export function renderOutcome(result: WaitResult, operation?: OperationView): Text {
  const { outcome, thread_id: thread, to, cause } = result;
  const waitedFor = operation?.threads.find(({ thread_id }) => thread_id === thread);
  switch (outcome) {
    case "answered":
      return lines([
        ...renderResult(result),
        ...renderWork(result),
        ...(operation ? branchHints(operation) : []),
      ]);
    case "escalated":
      return lines([
        yellow(`${to} escalated and needs a decision.`),
        ...renderWork(result),
        ...(operation ? branchHints(operation) : []),
        ...(waitedFor ? decisionHints(waitedFor) : []),
      ]);
    case "needs_approval":
      return lines(approvalHints(result.approvals));
    case "interrupted":
      return lines([
        [red("The work is interrupted."), cause ? ` ${cause.msg}` : ""],
        ...(operation ? resumeHints(thread, operation) : []),
      ]);
    case "withdrawn":
      return lines([yellow(`Thread ${thread} was withdrawn.`), hints.read(thread)]);
    case "rejected":
      return red(`The request to ${to} was rejected.`);
    case "canceled":
      if (cause) return lines([yellow(`The request to ${to} was canceled.`), hints.read(thread)]);
      return lines([yellow(`${to} stayed silent, and was stopped.`), hints.read(thread)]);
    case "timeout":
      return lines([yellow(`${to} has not answered yet. The work goes on.`), hints.wait(thread)]);
  }
}

export function renderJobOutcome(job: WaitResult, operation: OperationView): Text {
  if (job.outcome !== "timeout") return renderOutcome(job, operation);
  return lines([red("The time ran out, and the work was withdrawn."), hints.read(job.thread_id)]);
}

export function renderStopped(thread: string): Text {
  return lines([yellow("Stopped waiting. The work goes on."), hints.wait(thread)]);
}
