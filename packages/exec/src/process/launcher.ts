// A fork of Node blocks it for longer than most git commands take. So programs are started by a small
// shell, which is used again.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import type { Environment } from "./child.js";
import { singleQuoted } from "./shell.js";

const IDLE_MS = 1000;

export interface LaunchOptions {
  cwd: string;
  input?: string | undefined;
  /** It is ended once it has printed more than this. */
  maxBytes?: number | undefined;
  timeoutMs?: number | undefined;
}

export interface Finished {
  /** 127 if there is no such program, and null if it was stopped. */
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
  stopped: "output" | "time" | undefined;
}

/** The shells that wait for their next program, by what they were started with. */
const idle = new Map<string, Set<Launcher>>();

/** An idle shell with this environment, or a new one, which first runs the shell code `start`. */
export function launcherFor(env: Environment, start: string): Launcher {
  const key = JSON.stringify([env, start]);
  const [waiting] = idle.get(key) ?? [];
  return waiting ?? new Launcher(env, start, key);
}

class Launcher {
  readonly #shell;
  readonly #key: string;
  readonly #pipes: [script: Socket, stdout: Socket, stderr: Socket, input: Socket];
  #timer: NodeJS.Timeout | undefined;
  #onEnd: ((error?: Error) => void) | undefined;

  constructor(env: Environment, start: string, key: string) {
    this.#key = key;
    const stdio = ["pipe", "pipe", "pipe", "pipe"] as const;
    this.#shell = spawn("/bin/sh", ["-c", `${start}; exec /bin/sh`], {
      cwd: "/",
      env,
      detached: true,
      stdio: [...stdio],
    });
    this.#pipes = this.#shell.stdio as never;
    for (const pipe of this.#pipes) pipe.on("error", () => {});
    this.#shell.on("error", (error) => this.#close(error)).on("exit", () => this.#close());
  }

  run(
    command: readonly string[],
    { cwd, input, maxBytes = Number.POSITIVE_INFINITY, timeoutMs }: LaunchOptions,
  ): Promise<Finished> {
    this.#setIdle(false);
    const [script, stdout, stderr, stdin] = this.#pipes;
    const mark = randomUUID();
    const program = `cd ${singleQuoted(cwd)} || exit 126; exec ${command.map(singleQuoted).join(" ")}`;
    const from = input === undefined ? "</dev/null" : "<&3";
    script.write(`(${program}) ${from} 3<&-; printf '${mark}%3d' $?; printf '${mark}   ' >&2\n`);
    if (input !== undefined) stdin.end(input);

    return new Promise((resolve, reject) => {
      const [out, err] = [new Printed(mark), new Printed(mark)];
      const finish = (stopped?: Finished["stopped"]) => {
        this.#onEnd = undefined;
        clearTimeout(this.#timer);
        for (const pipe of [stdout, stderr]) pipe.removeAllListeners("data");
        if (stopped) process.kill(-(this.#shell.pid as number), "SIGTERM");
        // A program that may take long is one that may leave an agent behind, which holds the pipes.
        const isReusable =
          out.isWhole && !stopped && input === undefined && timeoutMs === undefined;
        if (isReusable) this.#setIdle(true);
        else this.#close();
        const exitCode = stopped ? null : out.exitCode;
        resolve({ exitCode, stdout: out.bytes, stderr: err.bytes.toString(), stopped });
      };
      const collect = (printed: Printed) => (chunk: Buffer) => {
        printed.add(chunk);
        if (out.size > maxBytes) finish("output");
        else if (out.isWhole && err.isWhole) finish();
      };
      stdout.on("data", collect(out));
      stderr.on("data", collect(err));
      if (timeoutMs !== undefined) this.#timer = setTimeout(finish, timeoutMs, "time");
      this.#onEnd = (error) =>
        error
          ? reject(error)
          : resolve({
              exitCode: null,
              stdout: out.bytes,
              stderr: err.bytes.toString(),
              stopped: undefined,
            });
    });
  }

  /** An idle shell keeps no process alive, and ends by itself when its script's pipe closes. */
  #setIdle(isIdle: boolean): void {
    clearTimeout(this.#timer);
    const waiting = idle.get(this.#key) ?? new Set();
    waiting[isIdle ? "add" : "delete"](this);
    if (waiting.size > 0) idle.set(this.#key, waiting);
    else idle.delete(this.#key);
    for (const handle of [this.#shell, ...this.#pipes]) handle[isIdle ? "unref" : "ref"]();
    if (isIdle) this.#timer = setTimeout(() => this.#close(), IDLE_MS).unref();
  }

  #close(error?: Error): void {
    this.#setIdle(false);
    for (const pipe of this.#pipes) pipe.destroy();
    this.#onEnd?.(error);
  }
}

/** A program's output on one pipe. The shell follows it with a mark and the exit code in three characters. */
class Printed {
  readonly #chunks: Buffer[] = [];
  readonly #endBytes: number;
  #total = 0;
  #tail = "";

  constructor(readonly mark: string) {
    this.#endBytes = mark.length + 3;
  }

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#total += chunk.length;
    this.#tail = (this.#tail + chunk.subarray(-this.#endBytes).toString("latin1")).slice(
      -this.#endBytes,
    );
  }

  get isWhole(): boolean {
    return this.#tail.length === this.#endBytes && this.#tail.startsWith(this.mark);
  }

  get size(): number {
    return this.#total - (this.isWhole ? this.#endBytes : 0);
  }

  get bytes(): Buffer {
    return Buffer.concat(this.#chunks, this.size);
  }

  get exitCode(): number {
    return Number(this.#tail.slice(-3));
  }
}
