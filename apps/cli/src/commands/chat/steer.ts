import { appendFileSync, createReadStream } from "node:fs";
import { errorMessage, TroupeError } from "@troupe/core";
import type { JobRequest, OperationView } from "@troupe/engine";
import { TroupeCommand } from "../../framework/command.js";
import { durationFlag, Flags, keyOf, onceFlag } from "../../framework/flags.js";
import {
  messageArgs,
  messageFlags,
  readMessage,
  readText,
  withWarnings,
} from "../../framework/message.js";
import { EXIT, type Report } from "../../framework/report.js";
import { renderJobOutcome } from "../../render/outcome.js";
import { renderProgress, type Seen } from "../../render/progress.js";
import { renderSteered } from "../../render/receipt.js";
import { renderJobSummary } from "../../render/report.js";
import { tokensFlag, usdFlag } from "./operations.js";

export class Steer extends TroupeCommand {
  static override summary = "Say something to work that is under way.";
  static override description =
    "Whoever works in the thread, or below it, gets the words with the next model request. So do the later steps of its round.";
  static override examples = [
    'nxc steer --thread t_8f3k2m9x4q7b "Leave the migrations alone."',
    'nxc steer --thread t_8f3k2m9x4q7b --now "Stop that build: it is the wrong branch."',
  ];
  static override args = messageArgs;
  static override flags = {
    thread: Flags.string({ summary: "The thread.", helpValue: "THREAD", required: true }),
    ...messageFlags,
    now: Flags.boolean({ summary: "First end the request or tool call that is in progress." }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Steer);
    const message = await readMessage(args.text, flags["body-file"], this.context);
    const request = { thread: flags.thread, body: message.text, now: flags.now, ...keyOf(flags) };
    const steered = withWarnings(await (await this.workspace()).steer(request), message);
    return { json: steered, text: renderSteered(steered), warnings: steered.warnings };
  }
}

export class Run extends TroupeCommand {
  static override summary = "Do one job in the foreground, for a script or CI.";
  static override description =
    "The exit code is 0 only if the result is succeeded, and otherwise 3. Whoever answers may fail the job. A time-out, Ctrl-C or SIGTERM withdraws the work.";
  static override examples = [
    "git diff main | nxc run --to review - --timeout 15m --budget-usd 5",
    'nxc run --to triager "Label this crash." --schema labels.json | jq .severity',
  ];
  static override args = messageArgs;
  static override flags = {
    to: Flags.string({ summary: "The persona or channel.", helpValue: "HANDLE", required: true }),
    ...messageFlags,
    timeout: durationFlag({ summary: "Withdraw the work after this long, such as 90s or 10m." }),
    "budget-tokens": tokensFlag({ summary: "The job's budget, in tokens.", helpValue: "N" }),
    "budget-usd": usdFlag({ summary: "The job's budget, in dollars.", helpValue: "AMOUNT" }),
    schema: Flags.string({
      summary: "A JSON Schema that the answer must fit. The value is then printed as JSON.",
      helpValue: "FILE",
    }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Run);
    const { terminal, env } = this.context;
    const schema = flags.schema === undefined ? undefined : await readSchema(flags.schema);
    const message = await readMessage(args.text, flags["body-file"], this.context);
    const workspace = await this.workspace();
    let seen: Seen = new Map();
    const ran = await workspace.run({
      to: flags.to,
      scope: null,
      body: message.text,
      schema,
      ...keyOf(flags),
      timeoutMs: flags.timeout,
      budget: { tokens: flags["budget-tokens"], usd: flags["budget-usd"] },
      signal: this.context.catchInterrupt(["SIGINT", "SIGTERM", "SIGHUP"]),
      onProgress(progress) {
        const update = renderProgress(progress, seen);
        seen = update.seen;
        terminal.err(update.text);
      },
    });
    const job = withWarnings(ran, message);
    const operation = (await workspace.status({ thread: job.thread_id }))
      .operations[0] as OperationView;
    if (env.GITHUB_STEP_SUMMARY) {
      try {
        appendFileSync(env.GITHUB_STEP_SUMMARY, renderJobSummary(job, operation));
      } catch (error) {
        const msg = `The job's summary could not be written (${errorMessage(error)}).`;
        job.warnings.push({ code: "summary_not_written", msg });
      }
    }
    const isValue = schema && job.outcome === "answered";
    return {
      json: job,
      text: isValue ? JSON.stringify(job.value, null, 2) : schema ? "" : (job.answer ?? ""),
      aside: [
        schema && !isValue && job.answer ? `${job.answer}\n` : "",
        renderJobOutcome(job, operation),
      ],
      warnings: job.warnings,
      exitCode: job.result === "succeeded" ? EXIT.done : EXIT.noAnswer,
    };
  }
}

async function readSchema(file: string): Promise<JobRequest["schema"]> {
  const { text } = await readText(`"${file}"`, createReadStream(file));
  try {
    return JSON.parse(text);
  } catch (error) {
    const msg = `${file} is not JSON (${errorMessage(error)}). Nothing was sent.`;
    throw new TroupeError("validation", "invalid_schema", msg);
  }
}
