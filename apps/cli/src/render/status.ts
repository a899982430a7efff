import { age } from "@troupe/core";
import type { OperationView, Status, ThreadStatus } from "@troupe/engine";
import { actionOf, isBarred, ownSubject } from "@troupe/engine/words";
import {
  bold,
  cyan,
  dim,
  lines,
  oneLine,
  paragraphs,
  red,
  type Text,
  yellow,
} from "../terminal/text.js";
import { renderActivity, renderAddressee, renderBorder } from "./activity.js";
import { approvalHints, branchHints, decisionHints, hints, resumeHints } from "./hint.js";
import { renderResult, renderTokens, renderWhereabouts } from "./labels.js";
import { renderWork } from "./work.js";

export function renderStatus({ host, operations }: Status, now: number, all = false): Text {
  if (operations.length === 0) {
    return all
      ? lines(["There are no operations yet.", hints.send("HANDLE")])
      : lines(["No operation is open.", hints.all()]);
  }
  const trees = operations.map((operation) => renderOperation(operation, now));
  return paragraphs(host ? [...trees, dim(`The host is running as process ${host.pid}.`)] : trees);
}

function renderOperation(operation: OperationView, now: number): Text {
  const { root, threads, opened_at, usage, cost_usd } = operation;
  const top = threads.find(({ thread_id }) => thread_id === root);
  if (!top) return root;
  const facts = `from ${top.opener}, ${age(opened_at, now)} ago, ${renderTokens(usage, cost_usd)}`;
  return lines([
    [bold(oneLine(top.subject)), "  ", dim(facts), renderWhereabouts(operation)],
    ...branch(top, operation, now, "", true),
    ...renderResult(operation),
    ...renderWork(operation),
    ...branchHints(operation),
    ...otherEnvironment(operation),
    ...remedy(top, operation),
  ]);
}

function branch(
  thread: ThreadStatus,
  operation: OperationView,
  now: number,
  margin: string,
  last: boolean,
): Text[] {
  const { thread_id, session, activity, parent } = thread;
  const subject = ownSubject(thread);
  const since = age(thread.since, now);
  const inner = margin + (last ? "   " : "│  ");
  const children = operation.threads.filter((other) => other.parent === thread_id);
  const detail = (text: Text): Text => [dim(inner + (children.length > 0 ? "│ " : "")), text];
  return [
    [
      dim(margin + (last ? "└─ " : "├─ ")),
      renderAddressee(thread),
      "  ",
      renderActivity(thread, operation),
      activity.kind === "done" ? dim(` ${since} ago`) : ` (${since})`,
      renderBorder(thread),
      parent === null && operation.holds_working_tree ? cyan(", holds the working copy") : "",
      dim(`  ${thread_id}${session ? ` ${session}` : ""}`),
    ],
    ...(subject ? [detail(dim(oneLine(subject)))] : []),
    ...(activity.kind === "needs_decision"
      ? [detail(yellow(oneLine(activity.question, 300)))]
      : []),
    ...(activity.kind === "outage" ? [detail(yellow(oneLine(activity.cause.msg, 500)))] : []),
    ...children.flatMap((child, index) =>
      branch(child, operation, now, inner, index === children.length - 1),
    ),
  ];
}

function otherEnvironment({ root, environment_differs: names }: OperationView): Text[] {
  if (names.length === 0) return [];
  const note = `Its host was replaced, and it runs with other values of ${oneLine(names.join(", "), 500)}.`;
  return [yellow(note), hints.environment(root)];
}

/** What only a person can do about the operation. */
function remedy(top: ThreadStatus, operation: OperationView): Text[] {
  const { activity } = top;
  const { root, cause, interrupted, holds_working_tree } = operation;
  const undecided = activity.kind === "needs_decision";
  const blocksOthers = holds_working_tree && (undecided || interrupted);
  if (isBarred(operation)) {
    return [
      red("It came from a machine that was not trusted, so it will not start here."),
      ...(actionOf(operation, "withdraw") ? [`Take it back: nxc withdraw --thread ${root}`] : []),
    ];
  }
  if (activity.kind === "queued" && activity.for === "a_machine" && !operation.machine?.here) {
    return ["Its machine must be online, and have trusted this one before the chat began."];
  }
  return [
    ...(cause ? [red(oneLine(cause.msg, 500))] : []),
    ...approvalHints(operation.approvals),
    ...resumeHints(root, operation),
    ...(undecided ? decisionHints(top) : []),
    ...(blocksOthers && actionOf(operation, "withdraw") ? [hints.release(root)] : []),
  ];
}
