// One request to the Messages API, wherever it is served. It loads no SDK: it is given a client.
import type Anthropic from "@anthropic-ai/sdk";
import type { Message as AnthropicMessage } from "@anthropic-ai/sdk/resources/messages";
import { tokensIn, type Usage } from "@troupe/core";
import { withEstimates } from "../model/estimate.js";
import { type Endpoint, failureOf } from "../model/failure.js";
import { parseJson } from "../model/json.js";
import type { Block } from "../model/messages.js";
import type { Failure, ModelRequest, ModelResponse, Respond } from "../model/model.js";
import { fromAnthropicBlock, fromAnthropicStop, fromStopDetails } from "./blocks.js";
import { isUnsendable, refusalOf } from "./failure.js";
import { requestBody } from "./request.js";

export interface MessagesClient {
  messages: Pick<Anthropic["messages"], "stream">;
}

/** `explain` may know better what an error of this client means. */
export function respondThrough(
  client: MessagesClient,
  endpoint: Endpoint,
  explain?: (error: unknown) => Failure | undefined,
): Respond {
  return async (request, { signal, clock, onStart, onProgress, onText }) => {
    const inputs: string[] = [];
    let soFar: AnthropicMessage | undefined;
    try {
      const stream = client.messages.stream(requestBody(request), { signal });
      stream.on("streamEvent", (event, snapshot) => {
        soFar = snapshot;
        if (event.type === "message_start") onStart();
        if (event.type === "content_block_delta" && event.delta.type === "input_json_delta") {
          inputs[event.index] = (inputs[event.index] ?? "") + event.delta.partial_json;
        }
        if (event.type === "content_block_delta" && event.delta.type === "text_delta")
          onText?.(event.delta.text);
        onProgress();
      });
      return responseOf(request, await stream.finalMessage(), inputs);
    } catch (error) {
      const refusal = refusalOf(error);
      const failure: Failure = isUnsendable(refusal)
        ? { kind: "unsendable" }
        : (explain?.(error) ??
          failureOf(error, refusal, { endpoint, model: request.model, now: clock.now() }));
      const billed = soFar && { model: soFar.model, usage: countsOf(soFar.usage) };
      return { kind: "failed", failure, billed };
    }
  };
}

/** The SDK completes truncated JSON, so truncation shows only in `inputs`, the raw text of each block. */
function responseOf(
  request: ModelRequest,
  { model, content, stop_reason, stop_details, usage: counts }: AnthropicMessage,
  inputs: string[],
): ModelResponse {
  if (stop_reason === null) throw new Error("the response ended early");
  const blocks = content.map((native, index): Block => {
    const block = fromAnthropicBlock({ ...native });
    return block.type === "tool_call" && parseJson(inputs[index] || "{}") === undefined
      ? { ...block, cutOff: true }
      : block;
  });
  const usage = countsOf(counts);
  return {
    kind: "response",
    model,
    blocks,
    stop: fromAnthropicStop(stop_reason),
    ...(tokensIn(usage) > 0 ? { usage } : withEstimates(request, blocks)),
    ...fromStopDetails(stop_details),
  };
}

/** A gateway may leave out counts that the API always sends. */
function countsOf(usage: Partial<AnthropicMessage["usage"]> | undefined): Usage {
  return {
    input_tokens: usage?.input_tokens ?? 0,
    output_tokens: usage?.output_tokens ?? 0,
    cache_creation_input_tokens: usage?.cache_creation_input_tokens ?? 0,
    cache_read_input_tokens: usage?.cache_read_input_tokens ?? 0,
  };
}
