import { sha256, type Usage } from "@troupe/core";
import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { CompletionUsage } from "openai/resources/completions";
import { withEstimates } from "../model/estimate.js";
import { isRecord, parseJson } from "../model/json.js";
import type { Block, Stop, ToolCallBlock } from "../model/messages.js";
import type { ModelRequest, ModelResponse } from "../model/model.js";
import { functionName } from "./request.js";

/** The protocol has no field for reasoning. Servers use one of these. */
const REASONING = ["reasoning_content", "reasoning"] as const;

type Delta = ChatCompletionChunk.Choice.Delta & { [Field in (typeof REASONING)[number]]?: unknown };
type CallDelta = Partial<ChatCompletionChunk.Choice.Delta.ToolCall> & { extra_content?: unknown };

interface Call {
  index: number | undefined;
  id: string;
  name: string;
  json: string;
  /** Gemini's signature of the thought behind the call. */
  extra?: unknown;
}

/**
 * Puts a response together from its chunks. The SDK's own helper throws at a call without an id or a
 * type, and lesser servers send those.
 */
export class ResponseBuilder {
  #model: string | undefined;
  #text = "";
  #refusal = "";
  #reasoning: { field: string; text: string } | undefined;
  readonly #calls: Call[] = [];
  #finish: string | undefined;
  #usage: CompletionUsage | undefined;

  constructor(readonly request: ModelRequest) {}

  add({ model, choices, usage }: Partial<ChatCompletionChunk>): void {
    this.#model ||= model;
    this.#usage = usage ?? this.#usage;
    this.#finish = choices?.[0]?.finish_reason || this.#finish;
    const delta: Delta = choices?.[0]?.delta ?? {};
    if (typeof delta.content === "string") this.#text += delta.content;
    this.#refusal += delta.refusal ?? "";
    const field = REASONING.find((name) => delta[name] && typeof delta[name] === "string");
    if (field) this.#reasoning = { field, text: (this.#reasoning?.text ?? "") + delta[field] };
    for (const part of delta.tool_calls ?? []) this.#addToCall(part);
  }

  /** Some servers leave the index out, or give every call the same. */
  #addToCall({ index, id, function: given, extra_content }: CallDelta): void {
    const open = this.#calls.findLast((call) => call.index === index);
    const begins =
      !open || (Boolean(given?.name && open.name) && isAnother(open, id, given?.arguments));
    const call: Call = begins ? { index, id: "", name: "", json: "" } : open;
    if (begins) this.#calls.push(call);
    call.id ||= id ?? "";
    call.name ||= given?.name ?? "";
    call.extra ??= extra_content;
    const json = given?.arguments ?? "";
    call.json += typeof json === "string" ? json : JSON.stringify(json);
  }

  /** Whether the server has said that the response is whole. */
  get isWhole(): boolean {
    return this.#finish !== undefined && this.#finish !== "error";
  }

  build(): ModelResponse {
    const reasoning = this.#reasoning;
    const blocks: Block[] = [];
    if (reasoning) {
      const native = { openai: { field: reasoning.field } };
      blocks.push({ type: "thinking", text: reasoning.text, native });
    }
    if (this.#text) blocks.push({ type: "text", text: this.#text });
    blocks.push(...this.#callBlocks());
    const refusal = this.#refusal || (this.#finish === "content_filter" && "content_filter");
    return {
      kind: "response",
      model: this.#model || this.request.model,
      blocks,
      stop: refusal ? "refused" : this.#stop(),
      ...withEstimates(this.request, blocks, this.#usage && countsOf(this.#usage)),
      ...(refusal && { refusal }),
    };
  }

  /** Many servers say `stop` after a call. */
  #stop(): Stop {
    if (this.#finish === "length") return "length";
    return this.#calls.length > 0 ? "tool_calls" : "finished";
  }

  /** A result is found by its call's id, so one that is missing or was used before is replaced. */
  #callBlocks(): ToolCallBlock[] {
    const { messages, tools = [] } = this.request;
    const earlier = messages.flatMap((it) => (it.role === "assistant" ? it.blocks : []));
    const taken = new Set(earlier.flatMap((block) => ("id" in block ? block.id : [])));
    return this.#calls.map(({ id: given, name, json, extra }) => {
      let id = String(given);
      // Nine letters and digits, which is all that Mistral's templates take.
      while (!id || taken.has(id)) id = sha256(`${id} ${taken.size}`).slice(-9);
      taken.add(id);
      const input = parseJson(json.trim() || "{}");
      return {
        type: "tool_call",
        id,
        name: tools.find((tool) => functionName(tool.name) === name)?.name ?? name,
        ...(isRecord(input) ? { input } : { input: json, cutOff: true }),
        ...(extra !== undefined && { native: { openai: { extra_content: extra } } }),
      };
    });
  }
}

/** Whether a chunk that names a function starts a new call. Some servers repeat the name in every chunk of a call. */
function isAnother(open: Call, id: string | undefined, json: unknown): boolean {
  if (id && open.id && id !== open.id) return true;
  return Boolean(json) && parseJson(open.json) !== undefined;
}

/** The prompt's count includes what was cached, and the completion's includes reasoning. */
function countsOf(usage: Partial<CompletionUsage>): Usage {
  const whole = (count: unknown) => (Number.isSafeInteger(count) ? Math.max(0, Number(count)) : 0);
  const read = whole(usage.prompt_tokens_details?.cached_tokens);
  const written = whole(usage.prompt_tokens_details?.cache_write_tokens);
  return {
    input_tokens: whole(whole(usage.prompt_tokens) - read - written),
    output_tokens: whole(usage.completion_tokens),
    cache_creation_input_tokens: written,
    cache_read_input_tokens: read,
  };
}
