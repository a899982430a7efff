import type { ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk/unstable";
import { runtimeTexts } from "@troupe/composer";
import { singleQuoted } from "@troupe/exec";

/** The protocol leaves a call's input to the agent. These are the names that agents give its parts. */
const PATH_KEYS = /^(file_?|absolute_|notebook_|old_?|new_?|dir_)?path$|^(source|destination)$/i;
const FOLDER_KEYS = /^(cwd|workdir|directory|dir_path)$/;
const SHELL = /(^|\/)(ba|z)?sh$/;

/** One call of an agent's tool. Its parts come in several messages, and in any order. */
export class Call {
  kind: ToolKind = "other";
  status: NonNullable<ToolCallUpdate["status"]> = "pending";
  /** The agent's name for the tool, or else the first title, which often is that. */
  name = "";
  title = "";
  input: Record<string, unknown> = {};
  wasAsked = false;
  readonly #locations = new Set<string>();
  #content: NonNullable<ToolCallUpdate["content"]> = [];
  #output: unknown;

  constructor(readonly id: string) {}

  /** Merges in an update. A permission request may omit known fields, so a missing field keeps its value. */
  learn({ kind, name, title, rawInput, rawOutput, locations, content }: ToolCallUpdate): void {
    if (kind && kind !== "other") this.kind = kind;
    this.name = name || this.name || title || "";
    this.title = title || this.title;
    if (typeof rawInput === "object") this.input = { ...this.input, ...rawInput };
    for (const { path } of locations ?? []) this.#locations.add(path);
    for (const part of content ?? []) if (part.type === "diff") this.#locations.add(part.path);
    this.#content = content ?? this.#content;
    this.#output = rawOutput ?? this.#output;
  }

  get isOver(): boolean {
    return this.status === "completed" || this.status === "failed";
  }

  /** Every path that it is known to touch. */
  get paths(): string[] {
    return [...new Set([...this.#locations, ...this.#inputsAt(PATH_KEYS)])];
  }

  /** Every folder in which it is said to run its command. */
  get folders(): string[] {
    return this.#inputsAt(FOLDER_KEYS);
  }

  /** Its command as a shell line, if it shows one. */
  get line(): string | undefined {
    const { command, args = [] } = this.input;
    const words = [command, args].flat();
    if (!words.every((word) => typeof word === "string") || words.length === 0) return undefined;
    return lineOf(words);
  }

  /**
   * What the call shows of its intended effect. A diff is preferred to the input, which may hold ids that are new
   * each time.
   */
  get shown(): Record<string, unknown> {
    const diffs = this.#content.filter((part) => part.type === "diff");
    const { title, paths, input } = this;
    if (diffs.length === 0) return { title, paths, input };
    return {
      paths,
      diffs: diffs.map(({ path, oldText, newText }) => ({ path, oldText, newText })),
    };
  }

  /** What it gave, as text. `terminal` is the output of a command that Troupe ran for it. */
  result(terminal: (id: string) => string | undefined): string {
    const parts = this.#content.map((part) => {
      if (part.type === "terminal") return terminal(part.terminalId);
      if (part.type !== "content") return undefined;
      const { content } = part;
      return content.type === "text" ? content.text : runtimeTexts.nonTextLeftOut(content.type);
    });
    const raw = typeof this.#output === "string" ? this.#output : JSON.stringify(this.#output);
    return parts.filter(Boolean).join("\n") || raw || "";
  }

  #inputsAt(keys: RegExp): string[] {
    return Object.entries(this.input).flatMap(([key, value]) =>
      keys.test(key) && typeof value === "string" && value !== "" ? value : [],
    );
  }
}

/** The shell line that does what these words do. A lone word is a line already. */
export function lineOf(words: readonly string[]): string {
  const [program = "", flag = "", script] = words;
  if (words.length === 1) return program;
  if (words.length === 3 && SHELL.test(program) && /^-l?c$/.test(flag)) return script ?? "";
  return words.map((word) => (/^[\w./-]+$/.test(word) ? word : singleQuoted(word))).join(" ");
}
