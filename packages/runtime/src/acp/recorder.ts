import type { PromptResponse, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { runtimeTexts, toolTexts } from "@troupe/composer";
import { oneLine } from "@troupe/core";
import type { Block, Stop } from "@troupe/models";
import { withoutMiddle } from "../tools/toolbox.js";
import type { ToolResult, Turn } from "../turn/turn.js";
import { Call } from "./call.js";
import { Meter } from "./meter.js";

const LONGEST_NAME = 60;
const NAMES: Partial<Record<Call["kind"], string>> = {
  execute: "Bash",
  read: "Read",
  edit: "Edit",
};

/** Writes an agent's conversation into the transcript, in the entries that the built-in runtime uses. */
export class Recorder {
  readonly meter = new Meter();
  readonly #calls = new Map<string, Call>();
  /** The calls on record that have no result yet. */
  readonly #open = new Set<Call>();
  readonly #closed = new WeakSet<Call>();
  readonly #warnedOf = new Set<string>();
  #text = "";
  /** A lower bound on this prompt's model requests: whatever follows a tool result counts as a new request. */
  #requests = 0;
  #isBetweenRequests = true;

  constructor(
    readonly turn: Turn,
    readonly name: string,
  ) {}

  /** Whether no call is under way, so that the agent's next request is due. */
  get isIdle(): boolean {
    return this.#open.size === 0;
  }

  isClosed(call: Call): boolean {
    return this.#closed.has(call);
  }

  hearText(text: string): void {
    this.#beginRequest();
    this.#text += text;
  }

  /** The call that a message is about. An id may be used again, by a message that `begins` a call. */
  callOf(update: ToolCallUpdate, { begins }: { begins: boolean }): Call {
    let call = this.#calls.get(update.toolCallId);
    if (!call || (begins && this.isClosed(call))) {
      call = new Call(update.toolCallId);
      this.#calls.set(call.id, call);
      this.#beginRequest();
    }
    call.learn(update);
    return call;
  }

  /** Puts a call on record, with the text that led up to it. */
  storeCall(call: Call): void {
    if (this.#open.has(call) || this.isClosed(call)) return;
    this.#open.add(call);
    const { id, kind, title, paths } = call;
    const name = NAMES[kind] ?? oneLine(this.turn.secrets.mask(call.name || kind), LONGEST_NAME);
    const input = Object.keys(call.input).length > 0 ? call.input : { title, paths };
    this.#respond([{ type: "tool_call", id, name, input }], "tool_calls", this.meter.soFar());
  }

  storeResult(call: Call, { text, isError }: ToolResult): void {
    this.storeCall(call);
    if (!this.#open.delete(call)) return;
    this.#closed.add(call);
    this.#isBetweenRequests = true;
    const shown = this.#shown(text) || toolTexts.call.noOutput;
    this.turn.transcript.append({ kind: "result", call: call.id, text: shown, isError });
  }

  /** Ends a prompt with its last words and its usage. With no `stop`, it was cut short. */
  endPrompt(response: PromptResponse | undefined, stop: Stop | undefined): void {
    const unknown = { text: toolTexts.call.outcomeUnknown, isError: true };
    for (const call of this.#open) this.storeResult(call, unknown);
    // A failed prompt marks no usage as uncounted, or a fixable failure would leave the budgets uncountable for good.
    const hasFailed = !response && !stop;
    const used = hasFailed
      ? this.meter.soFar()
      : this.meter.atEnd(response?.usage, this.#requests, { goesOn: stop === "paused" });
    const { uncounted } = used.reported;
    const fresh = uncounted.filter((unit) => !this.#warnedOf.has(unit));
    for (const unit of fresh) this.#warnedOf.add(unit);
    if (fresh.length > 0) this.note(runtimeTexts.acp.uncounted(this.name, fresh));
    if (hasFailed && this.#requests > 0) this.note(runtimeTexts.acp.lostUsage(this.name));
    if (stop) this.#respond([], stop, used);
    else if (this.#requests > 0 || response) {
      this.note(this.#takeText());
      const { name: model, turn } = this;
      turn.transcript.append({ kind: "discarded", reason: "broken_stream", model, ...used });
    }
    this.#requests = 0;
    this.#isBetweenRequests = true;
  }

  note(text: string): void {
    if (text !== "") this.turn.transcript.append({ kind: "output", text });
  }

  #beginRequest(): void {
    if (this.#isBetweenRequests && this.isIdle) this.#requests += 1;
    this.#isBetweenRequests = false;
  }

  #respond(calls: Block[], stop: Stop, used: ReturnType<Meter["soFar"]>): void {
    const text = this.#takeText();
    const blocks: Block[] = text === "" ? calls : [{ type: "text", text }, ...calls];
    this.turn.transcript.append({ kind: "response", model: this.name, blocks, stop, ...used });
  }

  #takeText(): string {
    const text = this.#shown(this.#text);
    this.#text = "";
    return text;
  }

  #shown(text: string): string {
    return withoutMiddle(this.turn.secrets.mask(text)).trim();
  }
}
