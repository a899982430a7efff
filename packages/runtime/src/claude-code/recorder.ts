import { runtimeTexts, toolTexts } from "@troupe/composer";
import { NO_USAGE, type Usage } from "@troupe/core";
import { callsOf, type ResponseEntry } from "../exchanges.js";
import type { ToolResult, Turn } from "../turn.js";
import type { ReportedUsage, ResultBlock, SdkMessage, StreamEvent } from "./sdk.js";

/** Writes Claude Code's conversation into the transcript, in the entries that the built-in runtime uses. */
export class Recorder {
  /** The newest whole response. */
  last: ResponseEntry | undefined;
  readonly #transcript: Turn["transcript"];
  /** The calls on record that have no result yet. */
  readonly #open = new Set<string>();
  #arriving: ResponseEntry | undefined;
  #waiting: (() => void)[] = [];

  constructor({ transcript }: Turn) {
    this.#transcript = transcript;
  }

  hear(message: SdkMessage): void {
    if (message.type === "stream_event") this.#hearEvent(message.event);
    else if (message.type === "assistant" && !message.error) {
      this.#arriving?.content.push(...message.message.content);
    } else if (message.type === "user" && Array.isArray(message.message.content)) {
      for (const block of message.message.content) this.#hearResult(block);
    } else if (message.type === "system" && message.subtype === "api_retry") this.dropArriving();
  }

  /**
   * Claude Code starts a call while the response is still arriving. Here it waits until that is on
   * record: a call leaves a trace before it has an effect, and a held one does not free its neighbour.
   */
  async isOnRecord(call: string): Promise<boolean> {
    // The messages that came before the hook may still be queued.
    await new Promise(setImmediate);
    if (this.#arriving) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    return this.#open.has(call);
  }

  /** Stores a result, and returns it as the model is to see it: the engine may add a rule. */
  storeResult(call: string, { text, isError }: ToolResult): ToolResult {
    if (this.#open.delete(call)) {
      this.#transcript.append({ kind: "result", tool_use_id: call, text, is_error: isError });
      const stored = this.#transcript.read().at(-1);
      if (stored?.kind === "result") text = stored.text;
    }
    return { text: text.trim() === "" ? toolTexts.call.noOutput : text, isError };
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
      const empty = { content: [], stop_reason: null, usage: updated(NO_USAGE, usage) };
      this.#arriving = { kind: "response", model, ...empty };
    }
    const response = this.#arriving;
    if (response && event.type === "message_delta") {
      response.stop_reason = event.delta.stop_reason;
      response.usage = updated(response.usage, event.usage);
    }
    if (response && event.type === "message_stop") {
      if (response.stop_reason === null) return void this.dropArriving();
      this.#transcript.append(response);
      this.last = response;
      for (const { id } of callsOf(response)) this.#open.add(id);
      this.#settle();
    }
  }

  #hearResult({ type, tool_use_id: call, content = "", is_error = false }: ResultBlock): void {
    if (type !== "tool_result") return;
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const texts = blocks.map(({ type, text }) => text ?? runtimeTexts.mcp.notText(type));
    const store = () => this.storeResult(call, { text: texts.join("\n"), isError: is_error });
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
