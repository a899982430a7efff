import type { StopReason } from "@anthropic-ai/sdk/resources/messages";
import { toolTexts } from "@troupe/composer";
import type { ResponseBlock, TranscriptEntry } from "./transcript.js";
import type { TurnOutcome } from "./turn.js";

export type ResponseEntry = Extract<TranscriptEntry, { kind: "response" }>;
export type ResultEntry = Extract<TranscriptEntry, { kind: "result" }>;
export type ToolCall = ResponseBlock & { id: string; name: string; input: unknown };

/** A response and all that came before the next one. The first exchange has only inputs. */
export interface Exchange {
  response?: ResponseEntry;
  results: Map<string, ResultEntry>;
  inputs: string[];
}

/** The conversation as the model is to see it: nothing before the newest compaction. */
export function toExchanges(entries: readonly TranscriptEntry[]): Exchange[] {
  let current: Exchange = { results: new Map(), inputs: [] };
  let exchanges = [current];
  for (const entry of entries) {
    if (entry.kind === "output") continue;
    if (entry.kind === "input") current.inputs.push(entry.text);
    else if (entry.kind === "result") current.results.set(entry.tool_use_id, entry);
    else if (entry.kind === "compaction") {
      current = { results: new Map(), inputs: [entry.text] };
      exchanges = [current];
    } else if (entry.kind === "response") {
      current = { response: entry, results: new Map(), inputs: [] };
      exchanges.push(current);
    }
  }
  return exchanges;
}

interface Stop {
  /** A discarded response stays on record, but is not sent back and none of its calls is run. */
  discarded?: true;
  /** The model had more to say, so it is asked again. */
  unfinished?: true;
  /** It ran into the end of the context window. */
  overflowed?: true;
  stuck?: string;
}

const STOPS: Record<StopReason, Stop> = {
  end_turn: {},
  stop_sequence: {},
  tool_use: {},
  max_tokens: { unfinished: true },
  pause_turn: { unfinished: true },
  schema_enforcement_failed: { discarded: true, unfinished: true },
  refusal: { discarded: true, stuck: toolTexts.response.refused },
  model_context_window_exceeded: { discarded: true, unfinished: true, overflowed: true },
};

/** A reason newer than this table is taken for a finished response. */
export function stopOf(response: ResponseEntry | undefined): Stop {
  return STOPS[response?.stop_reason as StopReason] ?? {};
}

/** Whether the exchange has a response that goes back to the model. */
export function isKept({ response }: Exchange): boolean {
  return response !== undefined && !stopOf(response).discarded;
}

/** The calls that need a result. */
export function callsOf(response: ResponseEntry | undefined): ToolCall[] {
  if (!response || stopOf(response).discarded) return [];
  return response.content.filter((block): block is ToolCall => block.type === "tool_use");
}

const MOST_UNFINISHED = 5;

/** How the turn ends, or undefined while the model has something to respond to. */
export function outcomeOf(exchanges: readonly Exchange[]): TurnOutcome | undefined {
  const last = exchanges.at(-1);
  if (last?.inputs.length) return undefined;
  const { stuck, unfinished } = stopOf(last?.response);
  if (stuck) return { kind: "stuck", reason: stuck };
  const fruitless = ({ response, inputs }: Exchange) =>
    stopOf(response).unfinished && inputs.length === 0;
  if (exchanges.slice(-MOST_UNFINISHED).every(fruitless)) {
    return { kind: "stuck", reason: toolTexts.response.neverFinishes(MOST_UNFINISHED) };
  }
  return unfinished || callsOf(last?.response).length > 0 ? undefined : { kind: "ended" };
}
