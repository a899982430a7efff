import type {
  ContentBlockParam,
  DocumentBlockParam,
  ImageBlockParam,
  MessageCreateParams,
  TextBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import { isRecord, wellFormed, wellFormedJson } from "../model/json.js";
import {
  type Block,
  type InputBlock,
  isBlank,
  type Media,
  type ModelMessage,
} from "../model/messages.js";
import type { ModelRequest } from "../model/model.js";
import { effortFor, maxOutputOf } from "./limits.js";

const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

type RequestBody = Pick<
  MessageCreateParams,
  "model" | "max_tokens" | "output_config" | "tools" | "system" | "messages"
>;

interface MessageParam {
  role: ModelMessage["role"];
  content: ContentBlockParam[];
}

/** A request as the Messages API accepts it. */
export function requestBody(request: ModelRequest): RequestBody {
  const { model, tools, continues, placeholder } = request;
  const effort = effortFor(model, request.effort);
  const system = request.system.map((text) => textBlock(text, placeholder));
  const messages = messageParams(request.messages, placeholder);
  return {
    model,
    max_tokens: maxOutputOf(model),
    ...(effort && { output_config: { effort } }),
    ...(tools && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: inputSchema,
      })),
    }),
    system: system.map((block, index) => (continues && index === 0 ? marked(block) : block)),
    messages: continues ? withBreakpoints(messages) : messages,
  };
}

/** The API wants no empty message, and no two of one role in a row. */
function messageParams(messages: readonly ModelMessage[], placeholder: string): MessageParam[] {
  const params: MessageParam[] = [];
  for (const message of messages) {
    const content =
      message.role === "user"
        ? message.blocks.flatMap((block) => inputParams(block, placeholder))
        : responseParams(message, placeholder);
    const last = params.at(-1);
    if (last?.role === message.role) last.content.push(...content);
    else if (content.length > 0) params.push({ role: message.role, content });
  }
  return params;
}

function inputParams(block: InputBlock, placeholder: string): ContentBlockParam[] {
  const media = (block.media ?? []).map(mediaParam);
  const parts = () => [...media, textBlock(block.text, placeholder)];
  if (block.type === "text") return parts();
  const { call, text, isError } = block;
  // The API takes nothing but text in an error.
  const content = media.length > 0 && !isError ? parts() : wellFormed(text);
  return [{ type: "tool_result", tool_use_id: call, content, is_error: isError }];
}

function mediaParam({ mediaType, data }: Media): ImageBlockParam | DocumentBlockParam {
  return mediaType === "application/pdf"
    ? { type: "document", source: { type: "base64", media_type: mediaType, data } }
    : { type: "image", source: { type: "base64", media_type: mediaType, data } };
}

function responseParams(
  { blocks, stop }: Extract<ModelMessage, { role: "assistant" }>,
  placeholder: string,
): ContentBlockParam[] {
  const params = blocks.flatMap((block) => responseParam(block) ?? []) as ContentBlockParam[];
  // A message may not end with thinking, nor a request with the assistant's white space.
  const last = params.at(-1);
  if (last?.type === "thinking" || last?.type === "redacted_thinking") {
    params.push(textBlock(placeholder, placeholder));
  } else if (last?.type === "text" && stop === "paused") last.text = last.text.trimEnd();
  return params;
}

/** Undefined for a block that cannot be sent back. */
function responseParam(block: Block): object | undefined {
  const native = block.native?.anthropic;
  switch (block.type) {
    case "text":
      if (isBlank(block.text)) return undefined;
      return { type: "text", text: wellFormed(block.text), ...native };
    case "thinking":
      // Thinking that was cut off has no signature.
      return native?.signature ? { type: "thinking", thinking: block.text, ...native } : undefined;
    case "tool_call": {
      const input = isRecord(block.input) ? wellFormedJson(block.input) : {};
      return { type: "tool_use", id: block.id, name: block.name, input, ...native };
    }
    case "opaque":
      return native;
  }
}

/**
 * Marks the newest block, so that the next request finds all of this one in the cache. The end of the
 * request before is marked too: the API looks back only 20 blocks, which ten calls at once exceed.
 */
function withBreakpoints(messages: MessageParam[]): MessageParam[] {
  const newest = messages.length - 1;
  const before = messages.findLastIndex(({ role }, index) => role === "user" && index < newest);
  return messages.map((message, index) => {
    if (index !== newest && index !== before) return message;
    const last = message.content.at(-1) as ContentBlockParam;
    return { ...message, content: message.content.with(-1, marked(last)) };
  });
}

const marked = <Param extends object>(block: Param): Param => ({ ...block, ...BREAKPOINT });

function textBlock(text: string, placeholder: string): TextBlockParam {
  return { type: "text", text: isBlank(text) ? placeholder : wellFormed(text) };
}
