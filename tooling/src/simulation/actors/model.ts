import { compactionTexts } from "@troupe/composer";
import { NO_USAGE } from "@troupe/core";
import type { Mood } from "../world/mood.js";
import type { RunningTurn } from "../world/turn.js";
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

const FATES = { whole: 80, hangs: 6, outage: 4, breaks: 2, overflows: 4, fills: 3, refuses: 1 };

function fatesIn(mood: Mood): Partial<typeof FATES> {
  if (mood === "deep") return { whole: 1 };
  if (mood === "stormy") return { ...FATES, outage: 80, breaks: 20 };
  return mood === "guarded" ? { ...FATES, overflows: 15, fills: 15 } : FATES;
}

/** The Messages API: slow, now and then down, and behind it a persona. */
export async function respond(
  turn: RunningTurn,
  request: Request,
  signal: AbortSignal,
  onStart: (soFar: unknown) => void,
) {
  const { process } = turn.site;
  const { world } = process;
  const { chance } = world;
  signal.throwIfAborted();
  process.pass("before-request");
  const conversation = JSON.stringify(request.messages);
  const wantsSummary = !request.tools || conversation.includes(ASKS_FOR_SUMMARY);
  world.observer.modelAsked(turn, wantsSummary ? undefined : conversation);

  const fate = world.mischief > 0 ? chance.weighted(fatesIn(world.mood)) : "whole";
  world.mischief -= 1;
  world.trace(turn.site.workspace, `${turn.session} asks the model: ${fate}`);
  await process.pause(chance.below(fate === "hangs" ? 200 * MINUTE : 3000), signal);
  signal.throwIfAborted();
  if (fate === "outage") throw new Error("connection refused");

  const usage = {
    ...NO_USAGE,
    input_tokens: fate === "fills" ? NEARLY_FULL : 1 + chance.below(200),
  };
  const head = { model: request.model, usage };
  onStart(head);
  if (fate === "breaks") throw new Error("connection reset");
  process.pass("after-request");
  if (fate === "overflows")
    return { ...head, content: [], stop_reason: "model_context_window_exceeded" };
  if (fate === "refuses") return { ...head, content: [], stop_reason: "refusal" };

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
