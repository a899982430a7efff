import { text } from "node:stream/consumers";
import { toolTexts } from "@troupe/composer";
import { errorMessage } from "@troupe/core";
import { Program } from "@troupe/exec";
import { type ToolContext, ToolFailure } from "./tool.js";

const TIME_LIMIT_S = 60;

/** What the runs of ripgrep for one call share. */
export interface Search extends ToolContext {
  deadline: AbortSignal;
}

export function searchIn(context: ToolContext): Search {
  return { ...context, deadline: AbortSignal.timeout(TIME_LIMIT_S * 1000) };
}

export function checkRunning({ signal, deadline }: Search): void {
  if (signal.aborted) throw new ToolFailure(toolTexts.call.stopped);
  if (deadline.aborted) throw new ToolFailure(toolTexts.search.tooSlow(TIME_LIMIT_S));
}

interface Run {
  args: readonly string[];
  cwd: string;
  /** Is given the output, a byte to a character, in parts that each end with `end`. */
  onOutput(part: string): void;
  end: "\0" | "\n";
}

/** Runs the ripgrep that is installed with Troupe. False if there was a file that it could not read. */
export async function ripgrep(run: Run, search: Search): Promise<boolean> {
  const { rgPath } = await import("@vscode/ripgrep").catch((error) => {
    throw new ToolFailure(toolTexts.call.failed(errorMessage(error)));
  });
  checkRunning(search);
  const { env, processes } = search.outside();
  // ripgrep needs these two to find the user's global git ignore file.
  const { HOME = "", XDG_CONFIG_HOME = "" } = env;
  const command = [rgPath, "--no-config", "--no-messages", "--null", ...run.args];
  const program = new Program(command, { cwd: run.cwd, env: { HOME, XDG_CONFIG_HOME }, processes });
  const { child } = program;
  const stop = () => void child.kill("SIGKILL");
  const signals = [search.signal, search.deadline];
  for (const signal of signals) signal.addEventListener("abort", stop);
  try {
    const complaint = text(child.stderr).catch(() => "");
    child.stdin.end();
    const reading = readParts(child.stdout.setEncoding("latin1"), run);
    const [, , failure] = await Promise.all([program.started, reading, program.exited]);
    checkRunning(search);
    // It exits with 1 when it finds nothing, and with 2 after any error.
    if (child.exitCode === 0 || child.exitCode === 1) return true;
    if (child.exitCode !== 2) throw new ToolFailure(toolTexts.call.failed(`ripgrep ${failure}`));
    const said = (await complaint).replace(/^rg: /, "").trim();
    if (said) throw new ToolFailure(toolTexts.search.badPattern(said.slice(0, 2000)));
    return false;
  } finally {
    for (const signal of signals) signal.removeEventListener("abort", stop);
    await program.end();
  }
}

async function readParts(output: AsyncIterable<string>, { end, onOutput }: Run): Promise<void> {
  let pending = "";
  for await (const chunk of output) {
    const parts = chunk.split(end);
    parts[0] = pending + parts[0];
    pending = parts.pop() as string;
    for (const part of parts) onOutput(part);
  }
}

export const asUtf8 = (bytes: string): string => Buffer.from(bytes, "latin1").toString();
