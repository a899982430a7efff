import { mediaTexts, runtimeTexts, toolTexts } from "@troupe/composer";
import type { ModelResponse, ToolCallBlock } from "@troupe/models";
import { plainCommands, ruleAgainstTool } from "@troupe/permissions";
import { openToolbox, type Toolbox } from "../tools/toolbox.js";
import {
  appendResult,
  callsOf,
  closeOpenCalls,
  type Exchange,
  outcomeOf,
  toExchanges,
} from "../turn/exchanges.js";
import { answerToRepeats } from "../turn/repeats.js";
import { mediaIn } from "../turn/shown-media.js";
import type { Runtime, Turn, TurnOutcome } from "../turn/turn.js";
import { compact, hasOverflowed, isNearlyFull } from "./compaction.js";
import { conversationRequest } from "./messages.js";
import { requestResponse } from "./request.js";

/** The loop over a model and the persona's tools. All it knows of a session is the stored transcript. */
export const builtInRuntime: Runtime = {
  async runTurn(turn) {
    const toolbox = openToolbox(turn);
    try {
      if (!(await finishResponse(turn, toolbox))) return { kind: "ended" };
      return await converse(turn, toolbox);
    } finally {
      await toolbox.close();
    }
  },
};

async function converse(turn: Turn, toolbox: Toolbox): Promise<TurnOutcome> {
  const { transcript } = turn;
  const isOver = () => turn.signal.aborted || turn.hasReplied();
  // The last entries of a turn are not waited for, and so share the commit that ends it.
  while (!isOver()) {
    await transcript.saved();
    if (!isOver()) await turn.takeSteering();
    if (isOver()) break;
    const exchanges = toExchanges(transcript.read());
    const outcome = outcomeOf(exchanges);
    if (outcome) return outcome;
    const answer = answerToRepeats(exchanges);
    if (answer?.kind === "stuck") return answer;
    if (answer) {
      transcript.append(answer);
      continue;
    }

    const response = await respondOrCompact(turn, withoutDeclined(exchanges));
    if (response === undefined) continue;
    if (response.kind !== "response") return response;
    transcript.append(response);
    if (response.stop === "finished" && callsOf(response).length === 0) break;
    const sends = sendsIn(response);
    const commissionsBefore = sends && turn.commissions();
    if (!(await runCalls(turn, toolbox, response, callsOf(response)))) break;
    // The response only gave commissions, and all succeeded. A further request could only say that the persona waits.
    if (sends && turn.commissions() === commissionsBefore + sends) break;
  }
  return { kind: "ended" };
}

/** Gives each call of the last response a result. False while one waits for a person. */
async function finishResponse(turn: Turn, toolbox: Toolbox): Promise<boolean> {
  const held = turn.heldCall();
  const last = held ? toExchanges(turn.transcript.read()).at(-1) : undefined;
  const open = callsOf(last?.response).filter(({ id }) => !last?.results.has(id));
  if (last?.response && open[0]?.id === held) return runCalls(turn, toolbox, last.response, open);
  closeOpenCalls(turn);
  return true;
}

/** False if a call waits for a person. That call and the later ones are then left for a later turn. */
async function runCalls(
  turn: Turn,
  toolbox: Toolbox,
  response: ModelResponse,
  calls: ToolCallBlock[],
) {
  for (const call of calls) {
    const reason = reasonNotToRun(turn, response, call);
    const held = reason ? { text: reason, isError: true } : turn.hold(call, { id: call.id });
    if (held && "waits" in held) return false;
    const stored = { id: call.id, isLast: call === calls.at(-1) };
    appendResult(turn, call.id, held ?? (await toolbox.run({ stored, ...call })));
  }
  return true;
}

/** How many commissions a response makes, if it does nothing else. Otherwise zero. */
function sendsIn(response: ModelResponse): number {
  const commands = callsOf(response)
    .flatMap(({ name, input }) => {
      const { command } = Object(input);
      const mayCommission =
        name === "Bash" && typeof command === "string" && /\bnxc\s+send\b/.test(command);
      return (mayCommission && plainCommands(command)) || [[]];
    })
    .filter(([program]) => program !== "cd");
  const isSend = ([program, verb]: string[]) => program === "nxc" && verb === "send";
  return response.stop === "tool_calls" && commands.every(isSend) ? commands.length : 0;
}

/** Undefined when the conversation was compacted or mended, and has to be read again. */
async function respondOrCompact(
  turn: Turn,
  exchanges: readonly Exchange[],
): Promise<ModelResponse | TurnOutcome | undefined> {
  if (hasOverflowed(exchanges)) return compact(turn, exchanges, { sendable: false });
  if (!turn.textOnly && isNearlyFull(turn, exchanges)) {
    return compact(turn, exchanges, { sendable: true });
  }
  const answer = await requestResponse(turn, conversationRequest(turn, exchanges), {
    isSpeech: true,
  });
  const isRejected = answer.kind === "interrupted" && answer.code === "model_request_rejected";
  // A damaged image, or a PDF with a password, would have every later request rejected too.
  if (isRejected && /image|pdf|document/i.test(answer.msg) && exchanges.flatMap(mediaIn).length) {
    const text = mediaTexts.refused(answer.msg);
    return void turn.transcript.append({ kind: "input", text, dropsMedia: true });
  }
  return answer.kind === "unsendable" ? compact(turn, exchanges, { sendable: false }) : answer;
}

function reasonNotToRun(
  turn: Turn,
  response: ModelResponse,
  call: ToolCallBlock,
): string | undefined {
  if (turn.hasReplied()) return toolTexts.call.afterReply;
  if (turn.signal.aborted) return toolTexts.call.notStarted;
  const rule = call.name === "Bash" ? undefined : ruleAgainstTool(turn.access.deny, call.name);
  if (rule) return toolTexts.refusal({ kind: "tool_denied", tool: call.name, rule });
  if (response.stop === "length" && call === response.blocks.at(-1)) return toolTexts.call.cutOff;
  if (!call.cutOff) return undefined;
  return typeof call.input === "string"
    ? toolTexts.call.notJson(call.input)
    : runtimeTexts.inputCutOff;
}

/**
 * The conversation without what the model declined to respond to, since it would decline the same text
 * again. Nothing before a response that was kept changes, so its thinking stays valid.
 */
function withoutDeclined(exchanges: readonly Exchange[]): Exchange[] {
  const text = toolTexts.response.declinedPart;
  return exchanges.map((exchange, index) => {
    if (exchanges[index + 1]?.response?.stop !== "refused") return exchange;
    // A result that hands over a rule stays, because the rule counts as read.
    const results = [...exchange.results].map(
      ([id, result]) =>
        [id, result.rules?.length ? result : { ...result, text, media: [] }] as const,
    );
    const inputs = exchange.inputs.length > 0 ? [text] : [];
    return { ...exchange, results: new Map(results), inputs, attached: [] };
  });
}
