import type { Usage } from "@troupe/core";
import { countTokens } from "./prompt-cache.js";
import type { ScriptedRequest } from "./request.js";
import type { ScriptedBlock, ScriptedMessage } from "./script.js";

export type Message = ReturnType<typeof buildMessage>;

/** Fills in what a script leaves out. `serial` is the request's number on this server. */
export function buildMessage(
  scripted: ScriptedMessage,
  request: ScriptedRequest,
  serial: number,
  input: Omit<Usage, "output_tokens">,
) {
  const content = [scripted.content]
    .flat()
    .map(
      (block, index): ScriptedBlock =>
        block.type === "tool_use"
          ? { ...block, id: block.id ?? `toolu_${serial}_${request.step}_${index}` }
          : block,
    );
  const callsTool = content.some((block) => block.type === "tool_use");
  return {
    id: `msg_${serial}`,
    type: "message",
    role: "assistant",
    model: request.model,
    content,
    stop_reason: scripted.stop_reason ?? (callsTool ? "tool_use" : "end_turn"),
    stop_sequence: null,
    usage: { ...input, output_tokens: countTokens(JSON.stringify(content)), ...scripted.usage },
  };
}
