import { toolTexts } from "@troupe/composer";
import { compact } from "./compaction/compact.js";
import { hasOverflowed, isNearlyFull } from "./compaction/fullness.js";
import {
  callsOf,
  type Exchange,
  outcomeOf,
  type ResponseEntry,
  type ToolCall,
  toExchanges,
} from "./exchanges.js";
import { closeOpenCalls } from "./open-calls.js";
import { requestResponse } from "./request.js";
import { conversationBody } from "./request-body.js";
import { openToolbox, type Toolbox } from "./tools/open-toolbox.js";
import type { Runtime, Turn, TurnOutcome } from "./turn.js";

/** The model loop on the Messages API. All it knows of a session is the stored transcript. */
export const builtInRuntime: Runtime = {
  async runTurn(turn) {
    const toolbox = openToolbox(turn);
    try {
      closeOpenCalls(turn);
      return await converse(turn, toolbox);
    } finally {
      await toolbox.close();
    }
  },
};

async function converse(turn: Turn, toolbox: Toolbox): Promise<TurnOutcome> {
  while (!turn.signal.aborted && !turn.hasReplied()) {
    const exchanges = toExchanges(turn.transcript.read());
    const outcome = outcomeOf(exchanges);
    if (outcome) return outcome;

    const response = await respondOrCompact(turn, exchanges);
    if (response === undefined) continue;
    if (response.kind !== "response") return response;
    turn.transcript.append(response);
    for (const call of callsOf(response)) {
      const reason = reasonNotToRun(turn, response, call);
      const { text, isError } = reason
        ? { text: reason, isError: true }
        : (turn.hold(call) ?? (await toolbox.run(call)));
      turn.transcript.append({ kind: "result", tool_use_id: call.id, text, is_error: isError });
    }
  }
  return { kind: "ended" };
}

/** Undefined when the conversation was compacted, and has to be read again. */
async function respondOrCompact(
  turn: Turn,
  exchanges: readonly Exchange[],
): Promise<ResponseEntry | TurnOutcome | undefined> {
  if (hasOverflowed(exchanges)) return compact(turn, exchanges, { sendable: false });
  if (!turn.textOnly && isNearlyFull(exchanges, turn.model)) {
    return compact(turn, exchanges, { sendable: true });
  }
  const answer = await requestResponse(turn, conversationBody(turn, exchanges));
  return answer.kind === "unsendable" ? compact(turn, exchanges, { sendable: false }) : answer;
}

function reasonNotToRun(turn: Turn, response: ResponseEntry, call: ToolCall): string | undefined {
  if (turn.hasReplied()) return toolTexts.call.afterReply;
  if (turn.signal.aborted) return toolTexts.call.notStarted;
  // The SDK completes the JSON of a call that was cut off, so its input can look whole.
  const cutOff = response.stop_reason === "max_tokens" && call === response.content.at(-1);
  return cutOff ? toolTexts.call.cutOff : undefined;
}
