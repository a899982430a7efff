import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { Child, type ChildOptions, type Environment, shellFor } from "../process/child.js";
import { addingMark } from "../process/marks.js";
import { LAUNCHER, type Starter, singleQuoted, within } from "../process/shell.js";
import { bubblewrapOptions } from "./bubblewrap.js";
import { BRIDGE, startProxy } from "./proxy.js";
import { type Area, areasOf, type Rule } from "./rules.js";
import { seatbeltProfile } from "./seatbelt.js";
import { findProgram, hasMounts, START_MS, sandboxProgram, watchStart } from "./system.js";

export interface SandboxOptions extends ChildOptions {
  /** A private folder, which the caller removes in the end. */
  folder: string;
  /** Asked before each line. */
  rules(): readonly Rule[];
  /** The hosts that may be reached. Undefined means any. */
  hosts: readonly string[] | undefined;
  onDenied(host: string): void;
  /** The environment outside, which may name a proxy with its password. */
  outside: Environment;
}

/** How to start a program in a sandbox: the words that go before its own, and its environment. */
export interface Enclosed {
  prefix: string[];
  env: Record<string, string>;
}

/**
 * Outside, a line's child only reads the line's output, from a named pipe. Opening that waits for a writer, perhaps for
 * ever, so the child first waits on descriptor 3 until it is on record. If its parent dies before that, it exits.
 * It answers on that descriptor once the pipe is there.
 */
const READER =
  'command -p mkfifo "$1" && read -r _ <&3 && echo >&3 && exec 3>&- && command -p cat "$1"';

/** The signals with which somebody ends a process. Any other is a crash, which the next start would repeat. */
const KILLS = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"] as const;

/** Bubblewrap exits with 128 plus the number of the signal that ended what it ran. */
const wasKilled = ({ process: { exitCode, signalCode } }: Child) =>
  KILLS.some((name) => signalCode === name || exitCode === 128 + constants.signals[name]);

const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

/**
 * One sandbox, with a shell in it that starts each line. So the lines share a temporary folder, a
 * network and their processes: one can reach and stop the server that another left running.
 */
export class Sandbox implements Starter {
  readonly #options: SandboxOptions;
  readonly #folder: string;
  readonly #rules: () => Rule[];
  readonly #areas: Area[];
  #shell: Child | undefined;
  #proxy: { close(): void } | undefined;
  #spawned: Promise<void> | undefined;
  #ready: Promise<Child> | undefined;

  constructor(options: SandboxOptions) {
    this.#options = options;
    this.#folder = mkdtempSync(join(options.folder, "s"));
    const [lines, temporary] = [join(this.#folder, "lines"), join(this.#folder, "tmp")];
    for (const folder of [lines, temporary]) mkdirSync(folder);
    this.#rules = () => [
      ...["/tmp", "/var/tmp"].map((path): Rule => ({ path, effect: "hide", from: temporary })),
      ...(hasMounts ? [] : [{ path: tmpdir(), effect: "hide" } as const]),
      ...options.rules(),
      { path: lines, effect: "reveal" },
      ...(hasMounts ? [] : [{ path: temporary, effect: "write" } as const]),
    ];
    this.#areas = areasOf(this.#rules());
  }

  get areas(): readonly Area[] {
    return this.#areas;
  }

  /** False once it has died, or a file with a rule has been made or replaced: a mount holds only the old one. */
  isCurrent(): boolean {
    const now = areasOf(this.#rules());
    return !this.#shell?.hasExited && JSON.stringify(now) === JSON.stringify(this.#areas);
  }

  /** Resolves as soon as its process is there, so that it sets itself up while the first line is prepared. */
  async start(): Promise<void> {
    this.#spawned ??= this.#spawn();
    await this.#spawned;
  }

  launch(marker: string) {
    return { shell: "/bin/sh", code: READER, args: ["sh", join(this.#folder, "lines", marker)] };
  }

  async begin(reader: Child, line: string, marker: string): Promise<void> {
    const control = (reader.process.stdio[3] as Duplex).end("\n");
    const answered = text(control).then(Boolean, () => false);
    const shell = await (this.#ready as Promise<Child>);
    const hasPipe = !(await within(answered, { timeoutMs: START_MS })) && (await answered);
    // Either of them may have been killed meanwhile. Then the line does not run.
    if (!hasPipe || reader.hasExited || shell.hasExited) return reader.end();
    const pipe = join(this.#folder, "lines", marker);
    writeFileSync(`${pipe}.sh`, `${line}\0`);
    // If the sandbox dies before it opens the pipe, the reader would wait for ever.
    const stop = () => void reader.end().catch(() => {});
    shell.process.once("exit", stop);
    reader.process.once("exit", (_code, signal) => {
      if (signal) stop();
      shell.process.off("exit", stop);
      for (const file of [pipe, `${pipe}.sh`]) rmSync(file, { force: true });
    });
    // With the reader's mark, the line and all that it starts end with the reader.
    const words = ["bash", "-c", LAUNCHER, "bash", marker].map(singleQuoted).join(" ");
    const streams = `>${singleQuoted(pipe)} 3<${singleQuoted(`${pipe}.sh`)} </dev/null 2>/dev/null`;
    const code = `${addingMark(reader.mark)}; cd ${singleQuoted(this.#options.cwd)} && exec ${words}`;
    shell.process.stdin?.write(`(${code}) ${streams} &\n`);
  }

  /** Ends all that runs in it. */
  async close(): Promise<void> {
    await this.#spawned?.catch(() => {});
    this.#proxy?.close();
    this.#shell?.process.stdin?.destroy();
    await this.#shell?.end().finally(() => this.#shell?.closeStreams());
  }

  /** Sets the sandbox up for one program instead of shell lines. Its `cwd` and `env` take effect only inside. */
  async enclose({ cwd, env: added }: Pick<ChildOptions, "cwd" | "env">): Promise<Enclosed> {
    const { command, env, prelude } = await this.#layOut();
    const file = join(this.#folder, "lines", "program.sh");
    const variables = Object.entries({ TMPDIR: env.TMPDIR, ...added });
    const settings = variables.map(([name, value]) => singleQuoted(`${name}=${value}`)).join(" ");
    const start = `cd ${singleQuoted(cwd)} && exec /usr/bin/env -- ${settings} "$@"`;
    writeFileSync(file, [...prelude, start].join("\n"));
    return { prefix: [...command, file], env };
  }

  /** The command that starts bash inside, its environment, and what that bash has to do first. */
  async #layOut() {
    const { cwd, env, hosts } = this.#options;
    const layout = { isNetworkOpen: hosts === undefined, folder: this.#folder };
    const options = hasMounts
      ? [...bubblewrapOptions(this.#areas, layout), "--chdir", cwd]
      : ["-p", seatbeltProfile(this.#areas, { ...layout, folder: this.#options.folder })];
    const bash = findProgram("bash", env) ?? "/bin/bash";
    const TMPDIR = hasMounts ? "/tmp" : join(this.#folder, "tmp");
    // Bash would run the file that `BASH_ENV` names before the sandbox is there.
    const { BASH_ENV, ...inherited } = env;
    return {
      bash,
      command: [sandboxProgram(env), ...options, bash, "--norc"],
      env: { ...inherited, TMPDIR, TMP: TMPDIR, TEMP: TMPDIR },
      prelude: [
        ...(BASH_ENV ? [`export BASH_ENV=${singleQuoted(BASH_ENV)}`] : []),
        ...(hosts ? await this.#proxyScript(hosts) : []),
      ],
    };
  }

  async #spawn(): Promise<void> {
    const { bash, command, env, prelude } = await this.#layOut();
    this.#shell = new Child(
      { shell: shellFor(env, bash), code: 'exec "$@"', args: ["bash", ...command, "-s"] },
      { cwd: "/", env, processes: this.#options.processes },
      ["pipe", "pipe", "pipe"],
    );
    this.#ready = this.#setUp(this.#shell, prelude);
    this.#ready.catch(() => {});
  }

  /** Resolves once the shell takes lines, or has been killed. */
  async #setUp(shell: Child, prelude: string[]): Promise<Child> {
    const { stdin, stdout } = shell.process;
    const failure = watchStart(shell);
    const readyOrGone = new Promise((resolve) => {
      stdout?.once("data", resolve);
      shell.process.once("exit", resolve);
    });
    // Each line gets a process group of its own, so that `kill 0` ends only that line.
    const script = [...prelude, "set -m; exec 2>/dev/null; echo"];
    await shell.recorded;
    stdin?.write(`${script.join("\n")}\n`);
    const isLate = await within(readyOrGone, { timeoutMs: START_MS });
    if (!isLate && !shell.hasExited) return shell;
    if (!wasKilled(shell)) throw await failure();
    await shell.end();
    return shell;
  }

  async #proxyScript(hosts: readonly string[]): Promise<string[]> {
    const socket = join(this.#folder, "lines", "proxy");
    this.#proxy = await startProxy(socket, { ...this.#options, hosts, env: this.#options.outside });
    const bridge = [process.execPath, "-e", BRIDGE, socket].map(singleQuoted).join(" ");
    const direct = LOOPBACK.filter((host) => !hosts.includes(host)).join(",");
    const both = (name: string, value: string) => `${name}=${value} ${name.toUpperCase()}=${value}`;
    const proxies = ["http_proxy", "https_proxy", "all_proxy"].map((name) => both(name, "$proxy"));
    return [
      `read -r port < <(NODE_OPTIONS= exec ${bridge} </dev/null 2>/dev/null) ||`,
      "  { echo 'the bridge to its proxy did not start' >&2; exit 1; }",
      "proxy=http://127.0.0.1:$port",
      `export ${proxies.join(" ")} ${both("no_proxy", direct)}`,
      "export NODE_USE_ENV_PROXY=1 YARN_HTTP_PROXY=$proxy YARN_HTTPS_PROXY=$proxy",
    ];
  }
}
