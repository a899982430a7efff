import { sha256 } from "@troupe/core";
import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { isRecord, wellFormedJson } from "../model/json.js";
import {
  type Block,
  type InputBlock,
  isBlank,
  type Media,
  type ModelMessage,
  textOf,
} from "../model/messages.js";
import type { ModelRequest } from "../model/model.js";

/**
 * A request as Chat Completions accepts it. The chat templates of open models are stricter than the
 * protocol: they want one system message, and no two messages of one role in a row. No limit on output
 * is sent, so the server allows what the model can write.
 */
export function requestBody(request: ModelRequest): ChatCompletionCreateParamsStreaming {
  const { model, tools = [], effort, placeholder } = request;
  const system = request.system.join("\n\n");
  const body: ChatCompletionCreateParamsStreaming = {
    model,
    stream: true,
    stream_options: { include_usage: true },
    ...(effort && { reasoning_effort: effort }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: "function",
        function: {
          name: functionName(name),
          description,
          parameters: { properties: {}, ...inputSchema },
        },
      })),
    }),
    messages: [
      ...(isBlank(system) ? [] : [{ role: "system", content: system } as const]),
      ...merged(request.messages).flatMap((message) =>
        message.role === "user"
          ? inputParams(message.blocks, placeholder)
          : responseParam(message.blocks, placeholder),
      ),
    ],
  };
  return wellFormedJson(body) as typeof body;
}

/** The protocol allows 64 characters in a name. An MCP tool's name may be longer, and a model may invent any name. */
export function functionName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  return `${name.replace(/[^\w-]/g, "_").slice(0, 55)}_${sha256(name).slice(-8)}`;
}

function merged(messages: readonly ModelMessage[]): ModelMessage[] {
  const result: ModelMessage[] = [];
  for (const message of messages) {
    const last = result.at(-1);
    if (last?.role === message.role) (last.blocks as unknown[]).push(...message.blocks);
    else if (message.role === "assistant" || message.blocks.length > 0)
      result.push({ ...message, blocks: [...message.blocks] } as ModelMessage);
  }
  return result;
}

/** A tool message holds only text, so its images and PDFs follow in a user message. */
function inputParams(blocks: InputBlock[], placeholder: string): ChatCompletionMessageParam[] {
  const results = blocks.flatMap((block) =>
    block.type === "tool_result"
      ? [{ role: "tool", tool_call_id: block.call, content: block.text } as const]
      : [],
  );
  const texts = blocks.flatMap((block) => (block.type === "text" ? block.text : []));
  const text = isBlank(texts.join("")) ? placeholder : texts.join("\n\n");
  const media = blocks.flatMap((block) => block.media ?? []).flatMap(mediaParts);
  if (texts.length + media.length === 0) return results;
  const words = texts.length > 0 ? [{ type: "text", text } as const] : [];
  return [...results, { role: "user", content: media.length > 0 ? [...media, ...words] : text }];
}

function mediaParts({ mediaType, data, name }: Media): ChatCompletionContentPart[] {
  const url = `data:${mediaType};base64,${data}`;
  return [
    { type: "text", text: name },
    mediaType === "application/pdf"
      ? { type: "file", file: { filename: name, file_data: url } }
      : { type: "image_url", image_url: { url } },
  ];
}

function responseParam(blocks: Block[], placeholder: string): ChatCompletionMessageParam {
  const text = textOf(blocks);
  const calls = blocks.filter((block) => block.type === "tool_call");
  if (calls.length === 0) return { role: "assistant", content: isBlank(text) ? placeholder : text };
  // Some servers insist on the reasoning behind a call. It goes back in the field that it came in.
  const reasoning = blocks.flatMap((block) => {
    const field = block.native?.openai?.field;
    return block.type === "thinking" && field ? [[field, block.text]] : [];
  });
  return {
    role: "assistant",
    content: isBlank(text) ? null : text,
    ...Object.fromEntries(reasoning),
    tool_calls: calls.map(({ id, name, input, native }) => ({
      id,
      type: "function",
      // Servers parse these again for their template, and fail on any that is no object.
      function: {
        name: functionName(name),
        arguments: JSON.stringify(isRecord(input) ? wellFormedJson(input) : {}),
      },
      ...native?.openai,
    })),
  };
}
