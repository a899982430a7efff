import { compactionTexts, type RecordItem, toolTexts } from "@troupe/composer";
import { type ModelRequest, type ModelResponse, textOf } from "@troupe/models";
import { callsOf, type Exchange, isKept, stopOf } from "../turn/exchanges.js";
import type { Turn, TurnOutcome } from "../turn/turn.js";
import { conversationRequest, singleRequest } from "./messages.js";
import { providerOf, requestResponse } from "./request.js";

/** How many times a summary is requested from a record of the conversation. Each try cuts the record to a third. */
const RECORD_TRIES = 4;
/** Leaves room for a response, and for the summary after it. */
const FULL_AT = 0.8;
/** On the low side, so that text which no request has measured yet is not underrated. */
const CHARACTERS_PER_TOKEN = 3;

/**
 * Puts a summary in the place of the conversation, or says how the turn ends. Inputs that the model has
 * not responded to stay word for word. `sendable` is whether the API still takes the conversation.
 */
export async function compact(
  turn: Turn,
  exchanges: readonly Exchange[],
  { sendable }: { sendable: boolean },
): Promise<TurnOutcome | undefined> {
  const newest = exchanges.findLastIndex(isKept);
  const last = exchanges[newest];
  if (!last || turn.textOnly) return { kind: "stuck", reason: toolTexts.response.contextFull };
  const past = [...exchanges.slice(0, newest), { ...last, inputs: [], attached: [] }];
  const unanswered = exchanges.slice(newest).flatMap(({ inputs }) => inputs);

  for (const body of summaryRequests(turn, past, sendable)) {
    const answer = await requestResponse(turn, body);
    if (answer.kind === "unsendable") continue;
    if (answer.kind !== "response") return answer;
    const { model, usage } = answer;
    const summary = summaryIn(answer);
    if (summary === "") {
      turn.transcript.append({ kind: "discarded", reason: "no_summary", model, usage });
      continue;
    }
    const text = [turn.restate(summary), ...unanswered].join("\n\n");
    // The task is given again, and so is what was attached to it.
    const media = exchanges.flatMap(({ attached = [] }) => attached);
    turn.transcript.append({ kind: "compaction", text, model, usage, ...(media[0] && { media }) });
    return undefined;
  }
  return { kind: "stuck", reason: compactionTexts.failed };
}

/**
 * The summary is first requested within the conversation, which is cached, and then from a record of it, with no
 * tools.
 */
function* summaryRequests(
  turn: Turn,
  past: Exchange[],
  sendable: boolean,
): Generator<ModelRequest> {
  if (sendable) {
    const asking = { results: new Map(), inputs: [compactionTexts.summarize] };
    yield conversationRequest(turn, [...past, asking]);
  }
  const items = past.flatMap(recordOf);
  const length = items.reduce((sum, { text }) => sum + text.length, 0);
  const room = Math.min(length, (contextWindowOf(turn) * CHARACTERS_PER_TOKEN) / 2);
  for (let tries = 0; tries < RECORD_TRIES; tries++) {
    const record = compactionTexts.summarizeRecord(items, Math.floor(room / 3 ** tries));
    yield singleRequest(turn, record);
  }
}

function recordOf(exchange: Exchange): RecordItem[] {
  const { response, results, inputs } = exchange;
  const said = response && isKept(exchange) ? textOf(response.blocks).trim() : "";
  const calls = callsOf(response).flatMap(({ id, name, input }): RecordItem[] => [
    { kind: "call", text: `${name} ${JSON.stringify(input)}` },
    { kind: "result", text: results.get(id)?.text ?? toolTexts.call.outcomeUnknown },
  ]);
  return [
    ...(said ? [{ kind: "said", text: said } as const] : []),
    ...calls,
    ...inputs.map((text) => ({ kind: "input", text }) as const),
  ];
}

/** Words that lead up to a tool call, or that were cut off, are no summary. */
function summaryIn(response: ModelResponse): string {
  const { discarded, unfinished } = stopOf(response);
  return discarded || unfinished || callsOf(response).length > 0
    ? ""
    : textOf(response.blocks).trim();
}

const contextWindowOf = (turn: Turn) => providerOf(turn).contextWindow(turn.model);

/** Whether the model ran into the end of its context while it was responding. */
export function hasOverflowed(exchanges: readonly Exchange[]): boolean {
  return stopOf(exchanges.at(-1)?.response).overflowed === true;
}

/**
 * Uses the API's token count for the newest response, plus an estimate for what came after. Always false with only
 * one response: compacting would gain too little, and a call that a guard held must get its second try.
 */
export function isNearlyFull(turn: Turn, exchanges: readonly Exchange[]): boolean {
  const last = exchanges.at(-1);
  if (!last?.response || exchanges.filter(isKept).length < 2) return false;
  const counted = Object.values(last.response.usage).reduce((sum, tokens) => sum + tokens, 0);
  const since = [...last.inputs, ...[...last.results.values()].map(({ text }) => text)];
  const estimated = since.reduce((sum, text) => sum + text.length / CHARACTERS_PER_TOKEN, 0);
  return counted + estimated >= FULL_AT * contextWindowOf(turn);
}
