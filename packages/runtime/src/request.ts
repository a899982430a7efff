import type { ContentBlockParam } from "@anthropic-ai/sdk/resources/messages";
import { ModelClient } from "./client.js";
import { modelVariables } from "./credentials.js";
import type { Exchange, ResponseEntry } from "./exchanges.js";
import { type Message, textBlock, toMessages } from "./messages.js";
import { checkVariables, explainFailure } from "./request-failure.js";
import { toolDefinitions } from "./tools/toolbox.js";
import type { Turn, TurnOutcome } from "./turn.js";

const MAX_TOKENS = 32_000;
const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

/** Asks the model once, with the SDK's own retries. Only a complete response is returned. */
export async function requestResponse(
  turn: Turn,
  exchanges: readonly Exchange[],
): Promise<ResponseEntry | TurnOutcome> {
  const variables = modelVariables(turn.credentials());
  const unusable = checkVariables(variables);
  if (unusable) return unusable;
  const request = {
    model: turn.model,
    max_tokens: MAX_TOKENS,
    ...(!turn.textOnly && { tools: toolDefinitions(turn.access) }),
    system: [
      { ...textBlock(turn.system.layers), ...BREAKPOINT },
      ...(turn.system.obligation ? [textBlock(turn.system.obligation)] : []),
    ],
    messages: withBreakpoint(toMessages(exchanges)),
  };
  try {
    const stream = new ModelClient(variables).messages.stream(request, { signal: turn.signal });
    const { model, content, stop_reason, usage } = await stream.finalMessage();
    if (stop_reason === null) throw new Error("the response ended early");
    return {
      kind: "response",
      model,
      content: content.map((block) => ({ ...block })),
      stop_reason,
      usage: {
        input_tokens: usage.input_tokens,
        output_tokens: usage.output_tokens,
        cache_creation_input_tokens: usage.cache_creation_input_tokens ?? 0,
        cache_read_input_tokens: usage.cache_read_input_tokens ?? 0,
      },
    };
  } catch (error) {
    return turn.signal.aborted ? { kind: "ended" } : explainFailure(error, turn.model, variables);
  }
}

/** Marks the newest block, so that the next request finds all of this one in the cache. */
function withBreakpoint(messages: Message[]): Message[] {
  const newest = messages.at(-1);
  if (!newest) return messages;
  const marked = { ...newest.content.at(-1), ...BREAKPOINT } as ContentBlockParam;
  return messages.with(-1, { ...newest, content: newest.content.with(-1, marked) });
}
