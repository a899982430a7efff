import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { TextFilter } from "@troupe/core";
import { Child, type ChildOptions, type Launch } from "./child.js";
import { ShellOutput } from "./shell-output.js";

/**
 * Waits for the line on descriptor 3, so that nothing runs before the group is on record, and a
 * line may be longer than an argument. `cat` gives the line a real pipe: `/dev/stderr` cannot be
 * opened on the socket that Node provides. The trailer tells when the line itself is over,
 * however long its background children hold that pipe.
 */
export const LAUNCHER = [
  `IFS= read -r -d '' <&3 || exit`,
  "exec 3<&-",
  `{ (set --; eval "$REPLY"); printf '\\0%s%03d' "$1" "$?"; } 2>&1 | command -p cat`,
].join("; ");

const WATCH_MS = 2000;

/** How a line is started. Its output is that of the child. */
export interface Starter {
  launch(marker: string): Launch;
  /** Called once the child is on record. It keeps to a time limit of its own. */
  begin(child: Child, line: string, marker: string): Promise<void>;
}

const DIRECTLY: Starter = {
  launch: (marker) => ({ shell: "bash", code: LAUNCHER, args: ["bash", marker] }),
  begin: async (child, line) => void (child.process.stdio[3] as Duplex).end(`${line}\0`),
};

export interface Ran {
  output: string;
  ending: ShellEnding;
}

/** Is handed all of a line's output as it arrives. */
export type OnText = (text: string) => void;

export type ShellEnding =
  { kind: "exited"; code: number } | { kind: "killed" | "timed_out" | "aborted" };

export interface ShellOptions extends ChildOptions {
  signal: AbortSignal;
  /** What stands in long output for the characters that are left out of its middle. */
  gap(characters: number): string;
  /** Makes the filter that a line's output passes through. */
  filter?: (() => TextFilter) | undefined;
}

/** Runs shell lines, each in a `bash` of its own. What they leave running ends when this is closed. */
export class Shell {
  readonly #children = new Set<Child>();

  constructor(
    readonly options: ShellOptions,
    readonly starter = DIRECTLY,
  ) {}

  /** `stop` ends this line alone. */
  async run(line: string, timeoutMs: number, onText?: OnText, stop?: AbortSignal): Promise<Ran> {
    const { gap, filter } = this.options;
    const signal = stop ? AbortSignal.any([this.options.signal, stop]) : this.options.signal;
    const output = new ShellOutput(filter?.(), onText);
    const launch = this.starter.launch(output.marker);
    const child = new Child(launch, this.options, ["ignore", "pipe", "ignore", "pipe"]);
    const lineOver = collect(child, output);
    this.#children.add(child);
    // If this fails, the group stays on record until `close`, which then throws the failure.
    child.process.once("exit", () => this.#dropWhenEmpty(child).catch(() => {}));
    await child.recorded;

    if (signal.aborted) return { output: "", ending: { kind: "aborted" } };
    const begun = this.starter.begin(child, line, output.marker);
    const cut =
      (await within(begun, { signal })) ?? (await within(lineOver, { timeoutMs, signal }));
    const code = output.exitCode;
    if (cut === undefined && code !== undefined) {
      return { output: output.text(gap), ending: { kind: "exited", code } };
    }
    await end(child);
    return { output: output.text(gap), ending: { kind: cut ?? "killed" } };
  }

  /** Whether a line has left anything running. */
  async isBusy(): Promise<boolean> {
    return (await Promise.all([...this.#children].map((it) => it.isAlive()))).includes(true);
  }

  /** Ends whatever still runs. */
  async close(): Promise<void> {
    await Promise.all([...this.#children].map(end));
    this.#children.clear();
  }

  async #dropWhenEmpty(child: Child): Promise<void> {
    while (this.#children.has(child) && (await child.isAlive())) {
      await sleep(WATCH_MS, undefined, { ref: false });
    }
    await child.end();
    this.#children.delete(child);
  }
}

const end = (child: Child) => child.end().finally(() => child.closeStreams());

/** Resolves when the line is over, or the shell has died. */
function collect({ process: { stdout } }: Child, output: ShellOutput): Promise<void> {
  return new Promise((resolve) => {
    stdout?.setEncoding("utf8").on("close", resolve);
    stdout?.on("data", (chunk: string) => {
      output.add(chunk);
      if (output.exitCode !== undefined) resolve();
    });
  });
}

/** Waits for the work, and says what cut that short, if anything did. */
export async function within(
  work: Promise<unknown>,
  { timeoutMs, signal }: { timeoutMs?: number; signal?: AbortSignal },
): Promise<"timed_out" | "aborted" | undefined> {
  let release = () => {};
  const cut = new Promise<"timed_out" | "aborted">((resolve) => {
    const onAbort = () => resolve("aborted");
    const timer = timeoutMs === undefined ? undefined : setTimeout(resolve, timeoutMs, "timed_out");
    signal?.addEventListener("abort", onAbort);
    if (signal?.aborted) onAbort();
    release = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
    };
  });
  return Promise.race([cut, work.then(() => undefined)]).finally(release);
}

/** The text as one word of a shell line, in which nothing is expanded. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
