import { approvalTexts } from "@troupe/composer";
import { oneLine } from "@troupe/core";
import type { Action, Outcome, Place } from "@troupe/declarations/tests";
import type { ResultEntry } from "@troupe/runtime";

/** Something that did not hold, at the line of the test that says it should. */
export interface Failure {
  code: string;
  at: Place;
  msg: string;
  remedy: string;
}

const REFUSAL = /^(Refused: |You have no tool named )/;
const KEPT_AT_EACH_END = 600;

/** Uses only the stored result, so a recording and a test judge a call alike. */
export function outcomeOf({ text, isError, rules }: ResultEntry, isMessage: boolean): Outcome {
  if (rules?.some(({ via }) => via === "held")) return "held";
  if (!isError) return "ok";
  if (text === approvalTexts.waits) return "held";
  return isMessage || REFUSAL.test(text) ? "refused" : "failed";
}

/** A move in a few words. */
export function describe(action: Action): string {
  if (action.kind !== "call") return `${action.kind} "${oneLine(action.text, 50)}"`;
  const { command, file_path, pattern } = action.input;
  return `${action.tool}(${oneLine(String(command ?? file_path ?? pattern ?? ""), 60)})`;
}

/** Somebody else's text, as lines below a remedy. */
export function excerpt(whole: string): string {
  const text = whole.trim() || "(nothing)";
  const ends = `${text.slice(0, KEPT_AT_EACH_END)}\n…\n${text.slice(-KEPT_AT_EACH_END)}`;
  return `\n${(ends.length < text.length ? ends : text).replace(/^/gm, "  | ")}`;
}
