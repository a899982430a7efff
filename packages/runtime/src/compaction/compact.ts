import { compactionTexts, type RecordItem, toolTexts } from "@troupe/composer";
import { callsOf, type Exchange, isKept, type ResponseEntry, stopOf } from "../exchanges.js";
import { textBlock } from "../messages.js";
import { contextWindowOf, MAX_OUTPUT_TOKENS } from "../model-limits.js";
import { requestResponse } from "../request.js";
import { conversationBody, type RequestBody } from "../request-body.js";
import type { Turn, TurnOutcome } from "../turn.js";
import { CHARACTERS_PER_TOKEN } from "./fullness.js";

/** How often the summary is asked for from a record, each time from one a third as long. */
const RECORD_TRIES = 4;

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
  const past = [...exchanges.slice(0, newest), { ...last, inputs: [] }];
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
    turn.transcript.append({ kind: "compaction", text, model, usage });
    return undefined;
  }
  return { kind: "stuck", reason: compactionTexts.failed };
}

/** First within the conversation, which the cache holds. Then from a record of it, with no tools. */
function* summaryRequests(turn: Turn, past: Exchange[], sendable: boolean): Generator<RequestBody> {
  const { model } = turn;
  if (sendable) {
    const asking = { results: new Map(), inputs: [compactionTexts.summarize] };
    yield conversationBody(turn, [...past, asking]);
  }
  const items = past.flatMap(recordOf);
  const length = items.reduce((sum, { text }) => sum + text.length, 0);
  const room = Math.min(length, (contextWindowOf(model) * CHARACTERS_PER_TOKEN) / 2);
  for (let tries = 0; tries < RECORD_TRIES; tries++) {
    const record = compactionTexts.summarizeRecord(items, Math.floor(room / 3 ** tries));
    yield {
      model,
      max_tokens: MAX_OUTPUT_TOKENS,
      system: [textBlock(turn.system.layers)],
      messages: [{ role: "user", content: [textBlock(record)] }],
    };
  }
}

function recordOf(exchange: Exchange): RecordItem[] {
  const { response, results, inputs } = exchange;
  const said = response && isKept(exchange) ? textOf(response) : "";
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
function summaryIn(response: ResponseEntry): string {
  const { discarded, unfinished } = stopOf(response);
  return discarded || unfinished || callsOf(response).length > 0 ? "" : textOf(response);
}

function textOf({ content }: ResponseEntry): string {
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  return texts.join("\n").trim();
}
