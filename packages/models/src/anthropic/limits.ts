// What a Claude model takes, read off its id. The SDK holds no table of this.
import type { Effort } from "@troupe/core";

/** 4.6 for `claude-opus-4-6`, also inside a cloud's id. Undefined if the id does not say. */
function versionOf(model: string): number | undefined {
  const [, major, minor = 0] = /claude-(?:[a-z]+-)?(\d{1,2})\b(?:-(\d)\b)?/.exec(model) ?? [];
  return major === undefined ? undefined : Number(`${major}.${minor}`);
}

/** If a model's real window is smaller, its refusal of a long prompt still leads to compaction. */
export const contextWindowOf = (model: string): number =>
  (versionOf(model) ?? 0) >= 5 ? 1_000_000 : 200_000;

/** Thinking counts towards this limit, and thinking that is cut off is lost. */
export const maxOutputOf = (model: string): number =>
  (versionOf(model) ?? 0) >= 4.6 ? 128_000 : 32_000;

/** Older models refuse a request with an effort. Opus 4.5 takes all but `max`. */
export function effortFor(model: string, effort: Effort | undefined): Effort | undefined {
  if ((versionOf(model) ?? Number.POSITIVE_INFINITY) >= 4.6) return effort;
  if (!model.includes("opus-4-5")) return undefined;
  return effort === "max" ? "high" : effort;
}
