import type { Message } from "@anthropic-ai/sdk/resources/messages";
import type { Usage } from "@troupe/core";
import type { ModelClient } from "./client.js";
import type { ResponseEntry } from "./exchanges.js";
import type { RequestBody } from "./request-body.js";

interface Broken {
  kind: "broken";
  error: unknown;
  /** The counts that the server had sent by then. It sends that of the output only at the end. */
  billed: { model: string; usage: Usage } | undefined;
}

/** Sends one request. Only a response that came whole is returned. */
export async function receive(
  client: ModelClient,
  body: RequestBody,
  signal: AbortSignal,
  onStart: () => void,
): Promise<ResponseEntry | Broken> {
  let soFar: Message | undefined;
  try {
    const stream = client.messages.stream(body, { signal });
    stream.on("streamEvent", (event, snapshot) => {
      soFar = snapshot;
      if (event.type === "message_start") onStart();
    });
    const { model, content, stop_reason, usage } = await stream.finalMessage();
    if (stop_reason === null) throw new Error("the response ended early");
    const blocks = content.map((block) => ({ ...block }));
    return { kind: "response", model, content: blocks, stop_reason, usage: countsOf(usage) };
  } catch (error) {
    const billed = soFar && { model: soFar.model, usage: countsOf(soFar.usage) };
    return { kind: "broken", error, billed };
  }
}

/** A gateway may leave out counts that the API always sends. */
function countsOf(usage: Partial<Message["usage"]> | undefined): Usage {
  return {
    input_tokens: usage?.input_tokens ?? 0,
    output_tokens: usage?.output_tokens ?? 0,
    cache_creation_input_tokens: usage?.cache_creation_input_tokens ?? 0,
    cache_read_input_tokens: usage?.cache_read_input_tokens ?? 0,
  };
}
