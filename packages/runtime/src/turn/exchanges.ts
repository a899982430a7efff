import { toolTexts } from "@troupe/composer";
import type { ModelResponse, Stop, StoredMedia, ToolCallBlock } from "@troupe/models";
import type { ResultEntry, TranscriptEntry } from "./transcript.js";
import type { ToolResult, Turn, TurnOutcome } from "./turn.js";

/** A response and all that came before the next one. The first exchange has only inputs. */
export interface Exchange {
  response?: ModelResponse;
  results: Map<string, ResultEntry>;
  inputs: string[];
  /** The images and PDFs of the inputs. */
  attached?: StoredMedia[];
}

/** The conversation as the model is to see it: nothing before the newest compaction. */
export function toExchanges(entries: readonly TranscriptEntry[]): Exchange[] {
  let current: Exchange = { results: new Map(), inputs: [] };
  let exchanges = [current];
  for (const entry of entries) {
    if (entry.kind === "output") continue;
    if (entry.kind === "input") current.inputs.push(entry.text);
    else if (entry.kind === "result") current.results.set(entry.call, entry);
    else if (entry.kind === "compaction") {
      current = { results: new Map(), inputs: [entry.text] };
      exchanges = [current];
    } else if (entry.kind === "response") {
      current = { response: entry, results: new Map(), inputs: [] };
      exchanges.push(current);
    }
    if (entry.kind === "input" && entry.dropsMedia) exchanges.forEach(dropMedia);
    if (entry.kind !== "result" && "media" in entry && entry.media)
      current.attached = [...(current.attached ?? []), ...entry.media];
  }
  return exchanges;
}

function dropMedia(exchange: Exchange): void {
  exchange.attached = [];
  for (const [id, { media: _, ...result }] of exchange.results) exchange.results.set(id, result);
}

/** Stores the result of a call, with its images and PDFs. */
export function appendResult(
  turn: Pick<Turn, "transcript" | "media">,
  call: string,
  { text, isError, media, isStored }: ToolResult,
): void {
  if (isStored) return;
  const kept = media?.length ? { media: media.map(turn.media.keep) } : {};
  turn.transcript.append({ kind: "result", call, text, isError, ...kept });
}

/** What follows from the way a response ended. */
interface Ending {
  /** A discarded response stays on record, but is not sent back and none of its calls is run. */
  discarded?: true;
  /** The model had more to say, so it is asked again. */
  unfinished?: true;
  /** It ran into the end of the context window. */
  overflowed?: true;
  stuck?: string;
}

const ENDINGS: Record<Stop, Ending> = {
  finished: {},
  tool_calls: {},
  length: { unfinished: true },
  paused: { unfinished: true },
  invalid: { discarded: true, unfinished: true },
  refused: { discarded: true },
  context_full: { discarded: true, unfinished: true, overflowed: true },
};

export function stopOf(response: ModelResponse | undefined): Ending {
  if (response?.stop !== "refused") return response ? ENDINGS[response.stop] : {};
  return {
    ...ENDINGS.refused,
    stuck: toolTexts.response.refused(response.model, response.refusal),
  };
}

/** Whether the exchange has a response that goes back to the model. */
export function isKept({ response }: Exchange): boolean {
  return response !== undefined && !stopOf(response).discarded;
}

/** The calls that need a result. */
export function callsOf(response: ModelResponse | undefined): ToolCallBlock[] {
  if (!response || stopOf(response).discarded) return [];
  return response.blocks.filter((block) => block.type === "tool_call");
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

export const OUTCOME_UNKNOWN = { text: toolTexts.call.outcomeUnknown, isError: true };

/** A call with no stored result may already have had its effect, so it is never run again. */
export function closeOpenCalls({ transcript }: Pick<Turn, "transcript">): void {
  const last = toExchanges(transcript.read()).at(-1);
  for (const { id } of callsOf(last?.response)) {
    if (last?.results.has(id)) continue;
    transcript.append({ kind: "result", call: id, ...OUTCOME_UNKNOWN });
  }
}
