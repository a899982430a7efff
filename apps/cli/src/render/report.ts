import { formatUsd } from "@troupe/core";
import type { OperationView, WaitResult, WorkReport } from "@troupe/engine";
import { operationWords, outcomeWords, rootOf, setbackWords } from "@troupe/engine/words";
import { oneLine } from "../terminal/text.js";
import type { Hint } from "./hint.js";
import { branchSteps, decisionSteps, mendSteps, resumeSteps, STEPS } from "./hint.js";
import { renderTokens } from "./labels.js";
import { changeFacts, redChecks } from "./work.js";

/** An underscore inside a word, as in an id, has no meaning in Markdown. */
const MARKUP = /[\\`*[\]<>&~$]|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** Text of a person's or a model's, on one line and with nothing in it that Markdown would act on. */
const plain = (text: string, limit: number) => oneLine(text, limit).replace(MARKUP, "\\$&");

const MOST_QUOTED_LINES = 12;

/** A code block under a list's item. Of a long text it keeps both ends. */
function quote(text: string): string[] {
  const all = text
    .trim()
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== "");
  const half = MOST_QUOTED_LINES / 2;
  const kept =
    all.length > MOST_QUOTED_LINES ? [...all.slice(0, half), "…", ...all.slice(-half)] : all;
  return ["", ...kept.map((line) => `      ${[...line.slice(0, 800)].slice(0, 400).join("")}`), ""];
}

/** The morning's page, in Markdown. */
export function renderReport(report: WorkReport): string {
  const { needs_you, failed, done, running, usage, run, since } = report;
  const section = (title: string, entries: string[]) =>
    entries.length > 0 ? [`## ${title} (${entries.length})`, entries.join("\n")] : [];
  const counts = `${needs_you.length} waiting for you, ${failed.length} failed, ${done.length} done, ${running.length} running.`;
  const left = (run?.items ?? []).filter(({ thread_id }) => thread_id === null);
  return [
    `# Report since ${since.slice(0, 16).replace("T", " ")} UTC`,
    counts,
    ...(run?.stopped
      ? [`The run ${run.run} starts nothing more: ${plain(run.stopped.msg, 500)}`]
      : []),
    ...section("Needs you", needs_you.map(entry)),
    ...section("Failed", failed.map(entry)),
    ...section("Done", done.map(entry)),
    ...section("Running", running.map(entry)),
    ...section(
      "Not started",
      // What blocks an item is told in ids and commands. Any other detail may name an assignee.
      left.map(
        ({ id, title, state, detail }) =>
          `- **${plain(title, 100)}** (${id}): ${state === "blocked" ? detail : plain(detail, 200)}`,
      ),
    ),
    ...section(
      "Hosts that the sandbox denied",
      report.denied_hosts.map(
        ({ host, thread_ids }) => `- ${plain(host, 253)}: ${thread_ids.join(", ")}`,
      ),
    ),
    ...(report.denied_hosts.length > 0
      ? ["To allow one, add it to `sandbox.network` in nxs.yaml."]
      : []),
    "## Cost",
    renderTokens(usage, usage.cost_usd),
  ].join("\n\n");
}

/** GitHub refuses a step's summary of more than 1 MiB. */
const LONGEST_SUMMARIZED_ANSWER = 200_000;

/** One job, in Markdown. Its answer is a model's text, so it stands in a fence that it cannot close. */
export function renderJobSummary(job: WaitResult, operation: OperationView): string {
  const whole = (job.answer ?? job.cause?.msg ?? "").trimEnd();
  const answer =
    whole.slice(0, LONGEST_SUMMARIZED_ANSWER) +
    (whole.length > LONGEST_SUMMARIZED_ANSWER ? "\n…" : "");
  const longest = (answer.match(/`+/g) ?? []).reduce((most, it) => Math.max(most, it.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${[
    `## ${plain(job.to, 100)}: ${job.result ?? job.outcome}`,
    entry({ ...operation, result: job.result, reasons: job.reasons }),
    ...(answer ? [`${fence}text\n${answer}\n${fence}`] : []),
    renderTokens(job.usage, operation.cost_usd),
  ].join("\n\n")}\n\n`;
}

function entry(operation: OperationView): string {
  const { root, result, reasons, needs_person, open, cost_usd } = operation;
  const top = rootOf(operation);
  const red = redChecks(operation);
  const state =
    result === "succeeded" && !open
      ? []
      : [operationWords(operation, (until) => `next try at ${until}`).label];
  const facts = [
    ...state,
    ...changeFacts(operation),
    red.length === 0 && setbackWords(operation),
  ].filter(Boolean);
  const cost = cost_usd === null ? "" : `, ${formatUsd(cost_usd)}`;
  return [
    `- **${plain(top.subject, 100)}** (${root}, ${plain(top.to, 100)}): ${plain(facts.join(", ") || "answered", 1000)}${cost}`,
    ...(needs_person ? quote(outcomeWords(operation)) : []),
    ...reasons.map(({ msg }) => `  - ${plain(msg, 500)}`),
    ...red.map(({ step, log }) => `  - ${plain(`The output of ${step}: ${log}`, 1000)}`),
    ...nextSteps(operation).map(([purpose, command]) => `  - ${purpose}: \`${command}\``),
  ].join("\n");
}

function nextSteps(operation: OperationView): Hint[] {
  const top = rootOf(operation);
  const branch = branchSteps(operation);
  const [mendPurpose] = STEPS.mend(operation.root);
  const offersMend = branch.some(([purpose]) => purpose === mendPurpose);
  return [
    ...branch,
    ...resumeSteps(operation.root, operation),
    ...(operation.approvals.length > 0
      ? [
          [
            "See the call that waits for your approval",
            `nxc status --thread ${operation.root}`,
          ] as const,
        ]
      : []),
    ...(top.activity.kind === "needs_decision" ? decisionSteps(top) : []),
    ...(operation.result === "failed" && !offersMend ? mendSteps(operation) : []),
  ];
}
