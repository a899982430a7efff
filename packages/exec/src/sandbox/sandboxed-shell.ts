import { basename } from "node:path";
import { type OnText, type Ran, Shell, type ShellOptions } from "../process/shell.js";
import type { Area } from "./rules.js";
import { type Enclosed, Sandbox, type SandboxOptions } from "./sandbox.js";
import { hasMounts } from "./system.js";
import { putBack, type Unmounted, UnmountedRecord, unmountedOf } from "./unmounted.js";

/** Notes added to a line's output, so that its reader knows that the sandbox caused a failure. */
export interface SandboxTexts {
  deniedHosts(hosts: string[]): string;
  movedAside(path: string, aside: string): string;
  mayHaveDenied(): string;
}

interface Options extends ShellOptions, SandboxOptions {
  texts: SandboxTexts;
  /** The folder that `forgeryCheck` reads. */
  records: string;
}

const REFUSAL =
  /Read-only file system|Permission denied|Operation not permitted|resource busy|Network is unreachable|\b(EROFS|EACCES|EPERM|EBUSY|ENETUNREACH|EAI_AGAIN)\b|name resolution/i;

/** A `Shell` whose lines run in a sandbox, which starts with the first of them. */
export class SandboxedShell {
  /** The last is in use. An earlier one is kept for what still runs in it. */
  readonly #opened: { sandbox: Sandbox; shell: Shell }[] = [];
  readonly #denied = new Set<string>();
  readonly #options: Options;
  readonly #record: UnmountedRecord;
  #unmounted: Unmounted[] = [];
  #hasEnclosed = false;

  constructor(options: Options) {
    this.#options = options;
    this.#record = new UnmountedRecord(options.records);
  }

  async run(line: string, timeoutMs: number, onText?: OnText, stop?: AbortSignal): Promise<Ran> {
    const { texts } = this.#options;
    const watched = (await this.#isBusy()) ? this.#unmounted : [];
    const moved = putBack(watched);
    const { sandbox, shell } = this.#current();
    await sandbox.start();
    await this.#noteUnmounted(sandbox, watched);
    const { output, ending } = await shell
      .run(line, timeoutMs, onText, stop)
      .finally(() => moved.push(...putBack(this.#unmounted)));
    if (moved.length > 0) await this.#noteUnmounted(sandbox, this.#unmounted);

    const notes = moved.map(({ path, aside }) => texts.movedAside(path, aside));
    notes.push(...this.denialIn(line, output));
    const added = notes.map((note) => `\n${note}`).join("");
    onText?.(added);
    return { output: added ? output.trimEnd() + added : output, ending };
  }

  /** The note, if any, that the sandbox has or may have refused something to the line that has just run. */
  denialIn(line: string, output: string): string[] {
    const { texts } = this.#options;
    const hosts = [...this.#denied];
    this.#denied.clear();
    if (hosts.length > 0) return [texts.deniedHosts(hosts)];
    const areas = this.#opened.at(-1)?.sandbox.areas ?? [];
    return REFUSAL.test(output) || namesHidden(line, areas) ? [texts.mayHaveDenied()] : [];
  }

  /** For one program that its caller starts, and has ended before `close`. */
  async enclose(inside: Pick<ShellOptions, "cwd" | "env">): Promise<Enclosed> {
    const { sandbox } = this.#current();
    await this.#noteUnmounted(sandbox, this.#unmounted);
    this.#hasEnclosed = true;
    return sandbox.enclose(inside);
  }

  async close(): Promise<void> {
    const wasBusy = await this.#isBusy().catch(() => true);
    try {
      await Promise.all(
        this.#opened.splice(0).map((it) => it.shell.close().finally(() => it.sandbox.close())),
      );
    } finally {
      if (wasBusy || this.#hasEnclosed) putBack(this.#unmounted);
      await this.#record.write([]);
    }
  }

  /** `watched` is what a command that still runs may have changed. */
  async #noteUnmounted({ areas }: Sandbox, watched: Unmounted[]): Promise<void> {
    if (!hasMounts) return;
    const recorded = [...watched, ...(await this.#record.others())];
    this.#unmounted = unmountedOf(this.#options.rules(), areas, recorded);
    await this.#record.write(this.#unmounted);
  }

  #current() {
    const last = this.#opened.at(-1);
    if (last?.sandbox.isCurrent()) return last;
    const onDenied = (host: string) => {
      this.#denied.add(host);
      this.#options.onDenied(host);
    };
    const sandbox = new Sandbox({ ...this.#options, onDenied });
    // What reads a line's output runs outside, and needs nothing of the line's surroundings.
    const opened = { sandbox, shell: new Shell({ ...this.#options, cwd: "/", env: {} }, sandbox) };
    this.#opened.push(opened);
    return opened;
  }

  async #isBusy(): Promise<boolean> {
    if (this.#unmounted.length === 0) return false;
    return (await Promise.all(this.#opened.map(({ shell }) => shell.isBusy()))).includes(true);
  }
}

/** A hidden folder looks empty, so no error would show that it was the sandbox. */
function namesHidden(line: string, areas: readonly Area[]): boolean {
  const words = new Set(line.split(/[^\w.-]+/));
  return areas.some(({ path, access, from, found }) => {
    const isHidden = access === "none" && found && !from;
    const name = basename(path);
    return isHidden && (line.includes(path) || (name.startsWith(".") && words.has(name)));
  });
}
