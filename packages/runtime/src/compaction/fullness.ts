import { type Exchange, isKept, stopOf } from "../exchanges.js";
import { contextWindowOf } from "../model-limits.js";

/** Leaves room for a response, and for the summary after it. */
const FULL_AT = 0.8;
/** On the low side, so that text which no request has measured yet is not underrated. */
export const CHARACTERS_PER_TOKEN = 3;

/** Whether the model ran into the end of its context while it was responding. */
export function hasOverflowed(exchanges: readonly Exchange[]): boolean {
  return stopOf(exchanges.at(-1)?.response).overflowed === true;
}

/**
 * Goes by the API's own count for the newest response, and an estimate for what has come since. With
 * one response there is too little to gain, and a call that a guard held must get its second try.
 */
export function isNearlyFull(exchanges: readonly Exchange[], model: string): boolean {
  const last = exchanges.at(-1);
  if (!last?.response || exchanges.filter(isKept).length < 2) return false;
  const counted = Object.values(last.response.usage).reduce((sum, tokens) => sum + tokens, 0);
  const since = [...last.inputs, ...[...last.results.values()].map(({ text }) => text)];
  const estimated = since.reduce((sum, text) => sum + text.length / CHARACTERS_PER_TOKEN, 0);
  return counted + estimated >= FULL_AT * contextWindowOf(model);
}
