import type { OperationView, Status, ThreadStatus } from "@troupe/engine";
import { bold, dim, lines, oneLine, paragraphs, red, type Text, yellow } from "../terminal/text.js";
import { renderActivity } from "./activity.js";
import { age } from "./age.js";
import { hints } from "./hint.js";
import { renderUsage } from "./usage.js";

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
  const { root, threads, opened_at, usage } = operation;
  const top = threads.find(({ thread_id }) => thread_id === root);
  if (!top) return root;
  const facts = `from ${top.opener}, ${age(opened_at, now)} ago, ${renderUsage(usage)}`;
  return lines([
    [bold(oneLine(top.subject)), "  ", dim(facts)],
    ...branch(top, operation, now, "", true),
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
  const { thread_id, to, session, activity, parent, subject } = thread;
  const since = age(thread.since, now);
  const inner = margin + (last ? "   " : "│  ");
  const children = operation.threads.filter((other) => other.parent === thread_id);
  const detail = (text: Text): Text => [dim(inner + (children.length > 0 ? "│ " : "")), text];
  return [
    [
      dim(margin + (last ? "└─ " : "├─ ")),
      bold(to),
      "  ",
      renderActivity(thread, operation),
      activity.kind === "done" ? dim(` ${since} ago`) : ` (${since})`,
      dim(`  ${thread_id}${session ? ` ${session}` : ""}`),
    ],
    ...(parent === null ? [] : [detail(dim(oneLine(subject)))]),
    ...(activity.kind === "needs_decision"
      ? [detail(yellow(oneLine(activity.question, 300)))]
      : []),
    ...children.flatMap((child, index) =>
      branch(child, operation, now, inner, index === children.length - 1),
    ),
  ];
}

/** What only a person can do about the operation. */
function remedy(top: ThreadStatus, { root, cause, interrupted, threads }: OperationView): Text[] {
  const keyless = threads.some(
    ({ activity }) => activity.kind === "queued" && activity.for === "credentials",
  );
  return [
    ...(cause ? [red(oneLine(cause.msg, 500))] : []),
    ...(interrupted ? [hints.resume(root)] : []),
    ...(keyless && !interrupted ? [hints.credentials(root)] : []),
    ...(top.activity.kind === "needs_decision" ? [hints.decide(root)] : []),
  ];
}
