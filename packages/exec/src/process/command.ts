import { once } from "node:events";
import type { Duplex, Readable } from "node:stream";
import { errorMessage, formatDuration } from "@troupe/core";
import { Child, type ChildOptions, shellFor } from "./child.js";

const MAX_OUTPUT_BYTES = 1024 * 1024;

/** Waits for a line on descriptor 3, so that nothing runs before the group is on record. */
const LAUNCHER = 'read -r _ <&3 || exit; exec "$@" 3<&-';

/** The shell prefixes its own error messages with this name, which tells them from the program's. */
const LAUNCHER_NAME = "troupe-launcher";
const COMPLAINT = new RegExp(`^${LAUNCHER_NAME}: .*: (.+)`);

export interface CommandOptions extends ChildOptions {
  timeoutMs: number;
  signal: AbortSignal | undefined;
  /** Only the end of these streams is kept. Too much output on any other stream ends the program. */
  unbounded?: readonly ("stdout" | "stderr")[] | undefined;
  /** The program's name in the error if it fails to start. Default: the command's first word. */
  name?: string;
}

export interface CommandResult {
  stdout: string;
  stderr: string;
  exitCode: number | null;
  signalCode: string | null;
  /** Why we ended it, as a phrase such as "overran 10m". */
  stopped: string | undefined;
  /** Whether it was stopped for exceeding its time limit. */
  overran: boolean;
}

/** Runs a program to its end, with its arguments as they are. All that it started ends with it. */
export async function runCommand(
  command: readonly string[],
  options: CommandOptions,
): Promise<CommandResult> {
  const { timeoutMs, signal, cwd, unbounded = [], name = command[0] } = options;
  const launch = {
    shell: shellFor(options.env),
    code: LAUNCHER,
    args: [LAUNCHER_NAME, ...command],
  };
  const child = new Child(launch, options, ["ignore", "pipe", "pipe", "pipe"]);
  const { process } = child;
  const notStarted = (cause: unknown) =>
    new Error(`${name} could not be started in ${cwd} (${cause}).`);
  if (process.pid === undefined) throw notStarted(await child.recorded.catch(errorMessage));

  const stop = new AbortController();
  const cancel = () => stop.abort("was still running when its caller stopped");
  const late = `overran ${formatDuration(timeoutMs)}`;
  const timer = setTimeout(() => stop.abort(late), timeoutMs);
  signal?.addEventListener("abort", cancel);
  const stopped = once(stop.signal, "abort");
  const [exited, closed] = [once(process, "exit"), once(process, "close")];
  const collected = (stream: "stdout" | "stderr", overflow: string) =>
    collect(process[stream], unbounded.includes(stream) ? undefined : () => stop.abort(overflow));
  const stdout = collected("stdout", "printed more than 1 MiB");
  const stderr = collected("stderr", "printed more than 1 MiB on stderr");
  try {
    await child.recorded
      .then(() => {
        (process.stdio[3] as Duplex).resume().end("\n");
        return Promise.race([exited, stopped]);
      })
      .finally(() => child.end());
    await Promise.race([closed, stopped]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
    child.closeStreams();
  }
  const { exitCode, signalCode } = process;
  const complaint = COMPLAINT.exec(stderr());
  if (complaint) throw notStarted(complaint[1]);
  const { reason } = stop.signal;
  const ending = { exitCode, signalCode, stopped: reason, overran: reason === late };
  return { stdout: stdout(), stderr: stderr(), ...ending };
}

function collect(stream: Readable | null, onOverflow: (() => void) | undefined): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on("data", (chunk: Buffer) => {
    size += chunk.length;
    chunks.push(chunk);
    if (size > MAX_OUTPUT_BYTES) onOverflow?.();
    while (size > MAX_OUTPUT_BYTES) size -= chunks.shift()?.length ?? 0;
  });
  return () => new TextDecoder().decode(Buffer.concat(chunks));
}
