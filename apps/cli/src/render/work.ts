import { count } from "@troupe/core";
import type {
  ChangedFile,
  Discarded,
  Landed,
  OperationView,
  RunItemView,
  RunView,
  Work,
} from "@troupe/engine";
import type { Text } from "../terminal/text.js";
import {
  bold,
  cyan,
  dim,
  green,
  lines,
  oneLine,
  paragraphs,
  red,
  table,
  yellow,
} from "../terminal/text.js";
import { hints, landAgainHints } from "./hint.js";

const lastChecks = (checks: Work["checks"]) => [
  ...new Map(checks.map((check) => [check.step, check])).values(),
];

export const redChecks = ({ checks }: Work) =>
  lastChecks(checks).filter(({ exit_code }) => exit_code !== 0);

/** Where the change is, how large it is, and how its checks have come out. */
export function changeFacts({ change, checks }: Work): string[] {
  const results = lastChecks(checks).map(
    ({ step, exit_code }) => `${step} ${exit_code === 0 ? "passed" : "is red"}`,
  );
  if (!change) return results;
  const { branch, base, landed, files, has_branch } = change;
  const sum = (side: "added" | "removed") => files.reduce((lines, file) => lines + file[side], 0);
  const place = landed
    ? `landed on ${base} as ${landed.slice(0, 10)}`
    : has_branch
      ? change.pull_request
        ? `in the pull request ${change.pull_request}`
        : `on the branch ${branch}`
      : "no change kept";
  const size =
    files.length > 0 && (landed || has_branch)
      ? [`${count(files.length, "file")} +${sum("added")} -${sum("removed")}`]
      : [];
  return [place, ...size, ...results];
}

export function renderWork(work: Work): Text[] {
  const facts = changeFacts(work).join(", ");
  if (!facts) return [];
  return [
    cyan(oneLine(`${work.change ? "Change" : "Checks"}: ${facts}`, 1000)),
    ...redChecks(work).map(({ step, log }) => `The output of ${oneLine(step)}: ${log}`),
  ];
}

const DIFF_COLOURS: Record<string, (text: Text) => Text> = {
  "+": green,
  "-": red,
  "@": cyan,
  d: bold,
};

export function renderDiff(diff: string): Text {
  return lines(diff.split(/\r?\n/).map((line) => DIFF_COLOURS[line.charAt(0)]?.(line) ?? line));
}

export function renderNotLanded({ answer }: Landed, operation: OperationView): Text {
  const next = landAgainHints(operation);
  return next.length > 0 ? paragraphs([answer, lines(next)]) : answer;
}

export function renderDiscarded({ branch, commit }: Discarded): Text {
  if (!commit) return `The branch ${branch} was gone already.`;
  return lines([
    `Deleted the branch ${branch}, which was at ${commit}.`,
    ["To have it back: ", cyan(`git branch ${branch} ${commit}`)],
  ]);
}

const COLOURS = {
  closed: green,
  needs_decision: yellow,
  failed: red,
  interrupted: red,
  blocked: dim,
  waiting: cyan,
};

/** What a line starts with where its detail is a question or a cause, so that it reads the same without colour. */
const PREFIXES: Partial<Record<RunItemView["state"], string>> = {
  needs_decision: "needs a decision: ",
  interrupted: "interrupted: ",
};

/** One line for each item that has been taken and has changed since `seen`, which is brought up to date. */
export function renderRunProgress({ items }: RunView, seen: Map<string, string>): Text {
  const closed = items.filter(({ state }) => state === "closed").length;
  const changed = items.filter(
    ({ id, thread_id, state, detail }) => thread_id && seen.get(id) !== state + detail,
  );
  for (const { id, state, detail } of changed) seen.set(id, state + detail);
  return lines(
    changed.map(({ title, state, detail }) => [
      dim(`[${closed}/${items.length}] `),
      bold(oneLine(title, 50)),
      ": ",
      COLOURS[state]([PREFIXES[state] ?? "", gist(detail)]),
    ]),
  );
}

/** A question's first paragraph. The report has the rest. */
const gist = (detail: string) => oneLine(detail.trim().split(/\n\s*\n/, 1)[0] ?? "", 100);

export function renderRun({ run, to, open, stopped, items }: RunView): Text {
  const rows = items.map(({ id, title, thread_id, state, detail }) => [
    id,
    thread_id ?? "-",
    state === "waiting" && thread_id ? "working" : state.replace("_", " "),
    oneLine(title, 40),
    gist(detail),
  ]);
  const next = [
    ...(open ? [hints.followRun()] : []),
    ...(items.some(({ thread_id }) => thread_id) ? [hints.report()] : []),
  ];
  return paragraphs([
    lines([
      [bold(`Run ${run}`), ` to ${to} is ${open ? "open" : "over"}.`],
      ...(stopped ? [yellow(`It starts nothing more: ${stopped.msg}`)] : []),
    ]),
    rows.length > 0
      ? table(["ITEM", "THREAD", "STATE", "TITLE", "DETAIL"], rows)
      : "No item is open. `nxf import` or `nxf create` adds some.",
    ...(next.length > 0 ? [lines(next)] : []),
  ]);
}

export const renderChangedFiles = (files: readonly ChangedFile[]): Text =>
  lines(
    files.map(({ path, status, added, removed }) => [
      `${status}  ${oneLine(path, 500)}`,
      dim(`  +${added} -${removed}`),
    ]),
  );
