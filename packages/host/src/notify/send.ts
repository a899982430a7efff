import { once } from "node:events";
import { errorCode, formatDuration } from "@troupe/core";
import { type Environment, Program } from "@troupe/exec";
import { fetchFor } from "@troupe/models";
import type { NotifyEvent } from "@troupe/services/api";
import { addressOf, type Target, unsetIn } from "@troupe/services/notify";
import { anonymous, type Storage } from "@troupe/workspace";
import { groupRecordIn } from "../turn/shell.js";

const TIMEOUT_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;

/** Why a send failed. It is stored and shown, so it quotes nothing from an address, a server or a command. */
export interface Unsent {
  msg: string;
  /** Waiting will not help. */
  needsFix: boolean;
  /** How long the server has asked to be left alone. */
  waitMs?: number;
}

interface Sending {
  storage: Storage;
  /** The host's environment, and that of the command which gave the work. */
  hostEnv: Environment;
  workEnv: Environment | undefined;
  signal: AbortSignal;
}

/** Tries once. Undefined if the target has taken the event. */
export async function send(
  target: Target,
  event: NotifyEvent,
  { storage, hostEnv, workEnv = {}, signal }: Sending,
): Promise<Unsent | undefined> {
  const borrowed = unsetIn(target, hostEnv).map((name) => [name, workEnv[name]]);
  const env: Environment = { ...hostEnv, ...Object.fromEntries(borrowed) };
  const unset = unsetIn(target, env).join(", ");
  if (unset) {
    const msg = `${target.name} needs ${unset}, which the host's environment lacks. Set it in your shell, or in the daemon's environment file.`;
    return { msg, needsFix: true };
  }
  const body = JSON.stringify(event);
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal.addEventListener("abort", abort);
  try {
    const unsent = target.url
      ? await post(addressOf(target.url, env), body, env, stop.signal)
      : await run(target.run as string, body, { storage, env, signal: stop.signal });
    if (!unsent) return undefined;
    const what = stop.signal.aborted ? `took over ${formatDuration(TIMEOUT_MS)}` : unsent.msg;
    return { ...unsent, msg: `${target.name} ${what}.` };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

async function post(url: URL | undefined, body: string, env: Environment, signal: AbortSignal) {
  if (!url) return { msg: "is no address that starts with http:// or https://", needsFix: true };
  try {
    const headers: Record<string, string> = { "content-type": "application/json" };
    // `fetch` refuses an address with a password in it.
    if (url.username || url.password) {
      const login = decodeURIComponent(`${url.username}:${url.password}`);
      headers.authorization = `Basic ${Buffer.from(login).toString("base64")}`;
      url.username = url.password = "";
    }
    // Following a redirect would turn the POST into a GET, and lose the event.
    const response = await fetchFor(env)(url, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal,
    });
    await response.body?.cancel().catch(() => {});
    if (response.ok) return undefined;
    const { status } = response;
    const asked = 1000 * Number(response.headers.get("retry-after")) || 0;
    return {
      msg: `answered with HTTP ${status}`,
      needsFix: status < 500 && status !== 408 && status !== 429,
      waitMs: Math.min(asked, LONGEST_RETRY_AFTER_MS),
    };
  } catch (error) {
    const code = errorCode((error as Error).cause);
    return { msg: `could not be reached${code ? ` (${code})` : ""}`, needsFix: false };
  }
}

/** The shell fills the variables in, so a value is never taken for code. */
async function run(
  command: string,
  body: string,
  { storage, env, signal }: { storage: Storage; env: Environment; signal: AbortSignal },
) {
  const aborted = once(signal, "abort").then(() => "was stopped");
  const program = new Program(["bash", "-c", `exec >/dev/null 2>&1\n${command}`], {
    cwd: storage.root,
    env: anonymous(env),
    processes: groupRecordIn(storage),
  });
  program.child.stdin.end(`${body}\n`);
  const ending = program.started.then(
    () => program.exited,
    () => "could not be started",
  );
  const problem = await Promise.race([ending, aborted]).finally(() => program.end());
  return problem ? { msg: problem, needsFix: problem.startsWith("could not") } : undefined;
}
