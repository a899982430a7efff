import type { ContentBlockParam, TextBlockParam } from "@anthropic-ai/sdk/resources/messages";
import { toolTexts } from "@troupe/composer";
import { callsOf, type Exchange, type ResponseEntry, stopOf } from "./exchanges.js";

export interface Message {
  role: "user" | "assistant";
  content: ContentBlockParam[];
}

/**
 * The conversation as the API accepts it. A block depends on nothing that is stored after it was
 * first sent, so each request begins with the one before.
 */
export function toMessages(exchanges: readonly Exchange[]): Message[] {
  const messages: Message[] = [];
  const add = (role: Message["role"], content: ContentBlockParam[]) => {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  };
  for (const exchange of exchanges) {
    add("assistant", assistantBlocks(exchange.response));
    add("user", userBlocks(exchange));
  }
  return messages;
}

function assistantBlocks(response: ResponseEntry | undefined): ContentBlockParam[] {
  if (!response || stopOf(response).discarded) return [];
  const stored = response.content as unknown as ContentBlockParam[];
  const blocks = stored.flatMap((block): ContentBlockParam[] => {
    switch (block.type) {
      case "text":
        return isBlank(block.text) ? [] : [{ ...block, text: wellFormed(block.text) }];
      case "tool_use":
        return [{ ...block, input: isRecord(block.input) ? wellFormedJson(block.input) : {} }];
      case "thinking":
        // Thinking that was cut off before its signature cannot be sent back.
        return block.signature ? [block] : [];
      default:
        return [block];
    }
  });
  // A message may not end with thinking, nor a request with the assistant's white space.
  const last = blocks.at(-1);
  if (last?.type === "thinking" || last?.type === "redacted_thinking") {
    blocks.push(textBlock(toolTexts.response.nothing));
  } else if (last?.type === "text" && response.stop_reason === "pause_turn") {
    last.text = last.text.trimEnd();
  }
  return blocks;
}

/** Results come first and in the order of their calls, whatever order they were stored in. */
function userBlocks({ response, results, inputs }: Exchange): ContentBlockParam[] {
  const blocks = callsOf(response).map(({ id }): ContentBlockParam => {
    const { text, is_error } = results.get(id) ?? OUTCOME_UNKNOWN;
    const content = isBlank(text) ? toolTexts.call.noOutput : wellFormed(text);
    return { type: "tool_result", tool_use_id: id, content, is_error };
  });
  if (response?.stop_reason === "max_tokens" && blocks.length === 0) {
    blocks.push(textBlock(toolTexts.response.cutOff));
  }
  return [...blocks, ...inputs.map(textBlock)];
}

export const OUTCOME_UNKNOWN = { text: toolTexts.call.outcomeUnknown, is_error: true };

export function textBlock(text: string): TextBlockParam {
  return { type: "text", text: isBlank(text) ? toolTexts.response.nothing : wellFormed(text) };
}

const isBlank = (text: string) => !/[^\s\p{Cc}]/u.test(text);

/** Half a surrogate pair, as cutting text can leave, makes the whole request invalid JSON. */
const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, "\ufffd");

function wellFormedJson(value: unknown): unknown {
  if (typeof value === "string") return wellFormed(value);
  if (Array.isArray(value)) return value.map(wellFormedJson);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [wellFormed(key), wellFormedJson(item)]),
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
