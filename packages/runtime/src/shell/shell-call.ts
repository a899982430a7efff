import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { endGroup, membersOf } from "../process-group.js";
import { ShellOutput } from "./shell-output.js";

/**
 * Waits for the line on descriptor 3, so that nothing runs before the group is on record, and a
 * line may be longer than an argument. `cat` gives the line a real pipe: `/dev/stderr` cannot be
 * opened on the socket that Node provides. The trailer tells when the line itself is over,
 * however long its background children hold that pipe.
 */
const LAUNCHER = [
  `IFS= read -r -d '' <&3 || exit`,
  "exec 3<&-",
  `{ (set --; eval "$REPLY"); printf '\\0%s%03d' "$1" "$?"; } 2>&1 | command -p cat`,
].join("; ");

const WATCH_MS = 2000;

export type ShellEnding =
  { kind: "exited"; code: number } | { kind: "killed" | "timed_out" | "aborted" };

/** One `bash` in a process group of its own. It runs nothing until it is given a line. */
export class ShellCall {
  readonly output = new ShellOutput();
  /** Settles when no process of the group is left. From then on its id is never signalled. */
  readonly gone: Promise<void>;
  readonly #child: ChildProcess;
  readonly #lineOver: Promise<void>;
  #isGone = false;
  #markGone = () => {};

  static async start(cwd: string, env: Record<string, string>): Promise<ShellCall> {
    const call = new ShellCall(cwd, env);
    await once(call.#child, "spawn");
    return call;
  }

  private constructor(cwd: string, env: Record<string, string>) {
    const child = spawn("bash", ["-c", LAUNCHER, "bash", this.output.marker], {
      cwd,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore", "pipe"],
    });
    this.#child = child;
    this.#lineOver = new Promise((resolve) => {
      child.stdout?.setEncoding("utf8").on("close", resolve);
      child.stdout?.on("error", () => resolve());
      child.stdout?.on("data", (chunk: string) => {
        this.output.add(chunk);
        if (this.output.exitCode !== undefined) resolve();
      });
    });
    this.gone = new Promise((resolve) => {
      this.#markGone = () => {
        this.#isGone = true;
        resolve();
      };
    });
    // If the watch fails, the group simply stays on record until `end`.
    child.once("exit", () => this.#watchGroup().catch(() => {}));
  }

  get pid(): number {
    return this.#child.pid as number;
  }

  async run(line: string, timeoutMs: number, signal: AbortSignal): Promise<ShellEnding> {
    if (signal.aborted) return { kind: "aborted" };
    // A shell that dies before it has read its line is reported as killed.
    (this.#child.stdio[3] as Duplex).on("error", () => {}).end(`${line}\0`);
    const cut = await new Promise<"timed_out" | "aborted" | undefined>((resolve) => {
      const settle = (kind?: "timed_out" | "aborted") => {
        clearTimeout(timer);
        signal.removeEventListener("abort", onAbort);
        resolve(kind);
      };
      const onAbort = () => settle("aborted");
      const timer = setTimeout(settle, timeoutMs, "timed_out");
      signal.addEventListener("abort", onAbort);
      this.#lineOver.then(() => settle());
    });
    const code = this.output.exitCode;
    if (cut === undefined && code !== undefined) return { kind: "exited", code };
    await this.end();
    return { kind: cut ?? "killed" };
  }

  async end(): Promise<void> {
    if (!this.#isGone) await endGroup(this.pid);
    for (const stream of this.#child.stdio) stream?.destroy();
    this.#markGone();
  }

  async #watchGroup(): Promise<void> {
    while (!this.#isGone && (await membersOf(this.pid)).length > 0) {
      await sleep(WATCH_MS, undefined, { ref: false });
    }
    this.#markGone();
  }
}
