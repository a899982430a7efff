import { type ChildProcessByStdio, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { errorMessage, formatDuration } from "@troupe/core";
import type { Connection } from "@troupe/declarations";
import { modelVariables } from "@troupe/runtime/credentials";
import { endGroup, identifyGroup, type ProcessGroup } from "@troupe/runtime/process-group";
import type { Task } from "@troupe/workflows";
import type { Site } from "../workspace/site.js";

const DEFAULT_TIME_MS = 10 * 60_000;
const MAX_OUTPUT_BYTES = 1024 * 1024;
const LONGEST_QUOTE = 2000;

type Child = ChildProcessByStdio<null, Readable, Readable>;

interface Watchers {
  note(group: ProcessGroup): void;
  signal: AbortSignal | undefined;
}

/** Runs a connection's program, with no shell between, and gives its `$.output`. A failure is thrown. */
export async function runCommand(
  site: Pick<Site, "root" | "env">,
  connection: Connection,
  task: Extract<Task, { kind: "cli" }>,
  { note, signal }: Watchers,
): Promise<Record<string, unknown>> {
  const { command = "", timeoutMs = DEFAULT_TIME_MS } = connection;
  if (signal?.aborted) throw new Error(`${command} was not started: its caller is stopping.`);
  const env = { ...withoutModelKey(site.env), ...connection.env, NXS_GROUP_MARK: randomUUID() };
  const cwd = resolve(site.root, connection.workingDirectory ?? ".");
  const args = [...connection.args, ...task.args];
  const child = spawn(command, args, {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, "error");
    throw new Error(`${command} could not be started in ${cwd} (${errorMessage(error)}).`);
  }

  const watched = watch(child, pid, timeoutMs, signal);
  note(await identifyGroup(pid, env));
  const { stdout, stderr, stopped } = await watched;
  const { exitCode, signalCode } = child;
  const said = (stderr.trim() || stdout.trim()).slice(-LONGEST_QUOTE);
  const failure = (what: string) => new Error(`${command} ${what}${said ? `: ${said}` : "."}`);
  if (stopped) throw new Error(`${command} ${stopped}, and was ended.`);
  if (exitCode === null) throw failure(`was ended by ${signalCode}`);
  if (exitCode !== 0 && task.treatNonZeroAsFailure) throw failure(`exited with ${exitCode}`);
  return { stdout, stderr, json: jsonOrNull(stdout), exitCode, success: exitCode === 0 };
}

/** Collects the output. However the program ends, its whole process group ends with it. */
async function watch(child: Child, pid: number, timeoutMs: number, signal?: AbortSignal) {
  const stop = new AbortController();
  const cancel = () => stop.abort("was still running when its caller stopped");
  const timer = setTimeout(() => stop.abort(`overran ${formatDuration(timeoutMs)}`), timeoutMs);
  signal?.addEventListener("abort", cancel);
  const stopped = once(stop.signal, "abort");
  const closed = once(child, "close");
  const stdout = collect(child.stdout, () => stop.abort("printed more than 1 MiB"));
  const stderr = collect(child.stderr, () => stop.abort("printed more than 1 MiB on stderr"));

  await Promise.race([once(child, "exit"), stopped]);
  await endGroup(pid);
  await Promise.race([closed, stopped]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", cancel);
  child.stdout.destroy();
  child.stderr.destroy();
  return { stdout: stdout(), stderr: stderr(), stopped: stop.signal.reason as string | undefined };
}

function collect(stream: Readable, onOverflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) onOverflow();
    else chunks.push(chunk);
  });
  return () => new TextDecoder().decode(Buffer.concat(chunks));
}

function withoutModelKey(env: Site["env"]): Record<string, string> {
  const secret = modelVariables(env);
  const kept = Object.entries(env).flatMap(([name, value]) =>
    value === undefined || name in secret ? [] : [[name, value] as const],
  );
  return Object.fromEntries(kept);
}

function jsonOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
