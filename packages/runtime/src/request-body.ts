import type { ContentBlockParam, MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { Exchange } from "./exchanges.js";
import { type Message, textBlock, toMessages } from "./messages.js";
import { MAX_OUTPUT_TOKENS } from "./model-limits.js";
import { toolDefinitions } from "./tools/toolbox.js";
import type { Turn } from "./turn.js";

export type RequestBody = Pick<
  MessageCreateParams,
  "model" | "max_tokens" | "tools" | "system" | "messages"
>;

const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

/** The request that continues the conversation. */
export function conversationBody(turn: Turn, exchanges: readonly Exchange[]): RequestBody {
  return {
    model: turn.model,
    max_tokens: MAX_OUTPUT_TOKENS,
    ...(!turn.textOnly && { tools: toolDefinitions(turn.access, turn.tools) }),
    system: [
      { ...textBlock(turn.system.layers), ...BREAKPOINT },
      ...(turn.system.obligation ? [textBlock(turn.system.obligation)] : []),
    ],
    messages: withBreakpoints(toMessages(exchanges)),
  };
}

/**
 * Marks the newest block, so that the next request finds all of this one in the cache. The end of the
 * request before is marked too: the API looks back only 20 blocks, which ten calls at once exceed.
 */
function withBreakpoints(messages: Message[]): Message[] {
  const newest = messages.length - 1;
  const before = messages.findLastIndex(({ role }, index) => role === "user" && index < newest);
  return messages.map((message, index) => {
    if (index !== newest && index !== before) return message;
    const marked = { ...message.content.at(-1), ...BREAKPOINT } as ContentBlockParam;
    return { ...message, content: message.content.with(-1, marked) };
  });
}
