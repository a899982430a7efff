import { runtimeTexts, toolTexts } from "@troupe/composer";
import { NO_USAGE, type Usage } from "@troupe/core";
import {
  fromAnthropicBlock,
  fromAnthropicStop,
  fromStopDetails,
  type ModelResponse,
  type Stop,
} from "@troupe/models";
import { appendResult, callsOf } from "../turn/exchanges.js";
import type { ResultEntry, TranscriptEntry } from "../turn/transcript.js";
import type { ToolResult, Turn } from "../turn/turn.js";
import type { ReportedUsage, ResultBlock, SdkMessage, StreamEvent } from "./sdk.js";

/** Writes Claude Code's conversation into the transcript, in the entries that the built-in runtime uses. */
export class Recorder {
  /** The newest whole response. */
  last: ModelResponse | undefined;
  readonly #turn: Turn;
  readonly #transcript: Turn["transcript"];
  /** The calls on record that have no result yet. */
  readonly #open = new Set<string>();
  /** The response that is streaming in. Its stop reason comes last. */
  #arriving: (Omit<ModelResponse, "stop"> & { stop?: Stop }) | undefined;
  #waiting: (() => void)[] = [];

  constructor(turn: Turn) {
    this.#turn = turn;
    this.#transcript = turn.transcript;
  }

  hear(message: SdkMessage): void {
    if (message.type === "stream_event") this.#hearEvent(message.event);
    else if (message.type === "assistant" && !message.error) {
      this.#arriving?.blocks.push(...message.message.content.map(fromAnthropicBlock));
    } else if (message.type === "user" && Array.isArray(message.message.content)) {
      for (const block of message.message.content) this.#hearResult(block);
    } else if (message.type === "system" && message.subtype === "api_retry") this.dropArriving();
  }

  /**
   * Claude Code starts a call while the response is still arriving. This waits until the response is stored, so
   * that a call is stored before it has an effect, and the guards know of the whole response.
   */
  async isOnRecord(call: string): Promise<boolean> {
    // The messages that came before the hook may still be queued.
    await new Promise(setImmediate);
    if (this.#arriving) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    await this.#transcript.saved();
    return this.#open.has(call);
  }

  /** Stores a result, and returns it as the model is to see it: the host may add a rule. */
  async storeResult(call: string, result: ToolResult): Promise<ToolResult> {
    let { text } = result;
    if (this.#append(call, result)) {
      await this.#transcript.saved();
      const isIt = (entry: TranscriptEntry): entry is ResultEntry =>
        entry.kind === "result" && entry.call === call;
      text = this.#transcript.read().findLast(isIt)?.text ?? text;
    }
    return { ...result, text: text.trim() === "" ? toolTexts.call.noOutput : text };
  }

  /** False if the call has a result already. */
  #append(call: string, result: ToolResult): boolean {
    const isOpen = this.#open.delete(call);
    if (isOpen) appendResult(this.#turn, call, result);
    return isOpen;
  }

  /** A response that broke off was billed all the same. */
  dropArriving(): void {
    const broken = this.#arriving;
    this.#settle();
    if (!broken) return;
    const { model, usage } = broken;
    this.#transcript.append({ kind: "discarded", reason: "broken_stream", model, usage });
  }

  #hearEvent(event: StreamEvent): void {
    if (event.type === "message_start") {
      this.dropArriving();
      const { model, usage } = event.message;
      this.#arriving = { kind: "response", model, blocks: [], usage: updated(NO_USAGE, usage) };
    }
    const response = this.#arriving;
    if (response && event.type === "message_delta") {
      const reason = event.delta.stop_reason;
      response.stop = reason === null ? undefined : fromAnthropicStop(reason);
      response.usage = updated(response.usage, event.usage);
      Object.assign(response, fromStopDetails(event.delta.stop_details));
    }
    if (response && event.type === "message_stop") {
      const { stop } = response;
      if (!stop) return void this.dropArriving();
      this.last = { ...response, stop };
      this.#transcript.append(this.last);
      for (const { id } of callsOf(this.last)) this.#open.add(id);
      this.#settle();
    }
  }

  #hearResult({ type, tool_use_id: call, content = "", is_error = false }: ResultBlock): void {
    if (type !== "tool_result") return;
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const texts = blocks.map(({ type, text }) => text ?? runtimeTexts.nonTextLeftOut(type));
    const store = () => this.#append(call, { text: texts.join("\n"), isError: is_error });
    // A call that Claude Code itself rejects has its result before the response is whole.
    if (this.#arriving) this.#waiting.push(store);
    else store();
  }

  #settle(): void {
    this.#arriving = undefined;
    for (const resume of this.#waiting.splice(0)) resume();
  }
}

function updated(known: Usage, reported: ReportedUsage): Usage {
  const usage = { ...known };
  for (const count of Object.keys(usage) as (keyof Usage)[]) {
    usage[count] = reported[count] ?? usage[count];
  }
  return usage;
}
