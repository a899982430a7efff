import { compactionTexts } from "@troupe/composer";
import type { Bias } from "../scenario/bias.js";
import type { RunningTurn } from "../world/workspace.js";
import { nextCalls } from "./persona.js";

export interface Request {
  model: string;
  tools?: unknown[];
  messages: unknown[];
}

const MINUTE = 60_000;
/** Enough for the runtime to compact before its next request. */
const NEARLY_FULL = 900_000;
const ASKS_FOR_SUMMARY = JSON.stringify(compactionTexts.summarize);

const BEHAVIOURS = {
  whole: 80,
  hangs: 6,
  outage: 4,
  breaks: 2,
  overflows: 4,
  fills: 3,
  refuses: 1,
};

function behavioursUnder(bias: Bias): Partial<typeof BEHAVIOURS> {
  if (bias === "deep") return { whole: 1 };
  if (bias === "machines") return { ...BEHAVIOURS, hangs: 20 };
  if (bias === "outages") return { ...BEHAVIOURS, outage: 80, breaks: 20 };
  return bias === "guarded" ? { ...BEHAVIOURS, overflows: 15, fills: 15 } : BEHAVIOURS;
}

/** The Messages API. It is slow and sometimes down, and answers with a persona's next calls. */
export async function respond(
  turn: RunningTurn,
  request: Request,
  signal: AbortSignal,
  onStart: (soFar: unknown) => void,
) {
  const { process, workspace, session } = turn;
  const { world } = process;
  const { chance } = world;
  signal.throwIfAborted();
  process.pass("before-request");
  const conversation = JSON.stringify(request.messages);
  const wantsSummary = !request.tools || conversation.includes(ASKS_FOR_SUMMARY);
  workspace.observer.tell("modelAsked", session, wantsSummary ? undefined : conversation);

  const behaviour = world.faultsLeft > 0 ? chance.weighted(behavioursUnder(world.bias)) : "whole";
  world.faultsLeft -= 1;
  world.trace(workspace.name, `${session} asks the model: ${behaviour}`);
  await process.pause(chance.below(behaviour === "hangs" ? 200 * MINUTE : 3000), signal);
  signal.throwIfAborted();
  if (behaviour === "outage") throw new Error("connection refused");

  const usage = {
    input_tokens: behaviour === "fills" ? NEARLY_FULL : 1 + chance.pick([99, chance.below(150)]),
    output_tokens: chance.below(30),
    cache_read_input_tokens: chance.pick([0, 100, chance.below(100)]),
    cache_creation_input_tokens: chance.pick([0, chance.below(50)]),
  };
  const head = { model: request.model, usage };
  onStart(head);
  if (behaviour === "breaks") throw new Error("connection reset");
  process.pass("after-request");
  if (behaviour === "overflows")
    return { ...head, content: [], stop_reason: "model_context_window_exceeded" };
  if (behaviour === "refuses") return { ...head, content: [], stop_reason: "refusal" };

  const calls = wantsSummary ? [] : nextCalls(turn, request.messages.at(-1));
  const content = calls.map(({ id, command }) => ({
    type: "tool_use",
    id,
    name: "Bash",
    input: { command },
  }));
  if (content.length > 0) return { ...head, content, stop_reason: "tool_use" };
  return { ...head, content: [{ type: "text", text: "That is all." }], stop_reason: "end_turn" };
}
