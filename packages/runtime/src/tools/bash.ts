import { toolTexts } from "@troupe/composer";
import type { ShellEnding } from "@troupe/exec";
import { checkShell, plainCommands, readsBackground } from "@troupe/permissions";
import { z } from "zod";
import type { ToolResult } from "../turn/turn.js";
import { Job, MOST_RUNNING } from "./background.js";
import { placeOf, ruleAgainstReading, tryApprovedPath } from "./paths.js";
import { defineTool, optionalCount, optionalFlag, systemText, ToolFailure } from "./tool.js";

const texts = toolTexts.bash;
const USUAL_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 600_000;
const BACKGROUND_TIMEOUT_MS = 86_400_000;
/** Long enough for a line that cannot start to say so. */
const FIRST_WAIT_MS = 1000;
const USUAL_WAIT_MS = 10_000;

export const bash = defineTool(
  texts.description,
  {
    command: systemText.min(1).describe(texts.command),
    timeout: optionalCount(texts.timeout(USUAL_TIMEOUT_MS, LONGEST_TIMEOUT_MS)),
    description: z.string().optional().describe(texts.purpose),
    run_in_background: optionalFlag(texts.inBackground),
  },
  async ({ command, timeout, run_in_background }, context, call) => {
    const { grant, intercept, shell, saved, background } = context;
    const mayRead = (path: string) => tryApprovedPath(context.access, "Read", path) !== undefined;
    const denies = (path: string) => ruleAgainstReading(context.access, path);
    const verdict = checkShell(
      grant,
      command,
      mayRead,
      (path) => placeOf(context.access, path),
      denies,
    );
    if (!verdict.allowed) throw new ToolFailure(toolTexts.refusal(verdict.refusal));
    const intercepted = await intercept(command, call.stored);
    if (intercepted) return intercepted;

    await saved();
    if (context.beforeChange && !onlyTalks(command)) await context.beforeChange("shell");
    if (run_in_background && readsBackground(grant)) {
      if ([...background.values()].filter(({ ending }) => !ending).length >= MOST_RUNNING)
        throw new ToolFailure(toolTexts.bashOutput.tooMany(MOST_RUNNING));
      const id = `bash_${background.size + 1}`;
      const limit = Math.min(timeout || Number.POSITIVE_INFINITY, BACKGROUND_TIMEOUT_MS);
      const job = new Job(shell, command, limit);
      background.set(id, job);
      await job.news(FIRST_WAIT_MS);
      return report(id, job);
    }
    const timeoutMs = Math.min(timeout || USUAL_TIMEOUT_MS, LONGEST_TIMEOUT_MS);
    const { output, ending } = await shell.run(command, timeoutMs);
    const failure = describeFailure(ending, timeoutMs);
    return { text: [output.trimEnd(), failure].filter(Boolean).join("\n"), isError: !!failure };
  },
);

/** A line of these commands alone changes no file of the project. */
const onlyTalks = (line: string) =>
  plainCommands(line)?.every(([program = ""]) => ["nxc", "nxf", "nxm"].includes(program));

export const bashOutput = defineTool(
  toolTexts.bashOutput.description,
  {
    bash_id: z.string().describe(toolTexts.bashOutput.id),
    timeout: optionalCount(toolTexts.bashOutput.timeout(USUAL_WAIT_MS, LONGEST_TIMEOUT_MS)),
    stop: optionalFlag(toolTexts.bashOutput.stop),
  },
  async ({ bash_id: id, timeout = USUAL_WAIT_MS, stop }, { background }) => {
    const job = background.get(id);
    if (!job) throw new ToolFailure(toolTexts.bashOutput.unknown(id));
    await (stop ? job.stop() : job.news(Math.min(timeout, LONGEST_TIMEOUT_MS)));
    return report(id, job);
  },
);

function report(id: string, job: Job): ToolResult {
  const { running, stopped } = toolTexts.bashOutput;
  const { text, dropped } = job.take();
  const output = ((dropped > 0 ? texts.middleCut(dropped).trimStart() : "") + text).trimEnd();
  const withState = (state: string, isError = false) => ({
    text: [output, state].filter(Boolean).join("\n"),
    isError,
  });
  if (!job.ending) return withState(running(id));
  if (job.ending.kind === "aborted") return withState(stopped);
  const failure = describeFailure(job.ending, job.timeoutMs);
  return withState(failure ?? texts.exitCode(0), Boolean(failure));
}

function describeFailure(ending: ShellEnding, timeoutMs: number): string | undefined {
  switch (ending.kind) {
    case "exited":
      return ending.code === 0 ? undefined : texts.exitCode(ending.code);
    case "killed":
      return texts.killed;
    case "timed_out":
      return texts.timedOut(timeoutMs);
    case "aborted":
      return toolTexts.call.stopped;
  }
}
