/** Every model in the SDK's list can write this much. Thinking counts towards it. */
export const MAX_OUTPUT_TOKENS = 32_000;

/**
 * The SDK holds no table of sizes. Claude's fifth generation reads a million tokens, and the fourth
 * at least 200,000. Where a model reads less than this says, its refusal still leads to compaction.
 */
export function contextWindowOf(model: string): number {
  const generation = Number(/claude-[a-z]+-(\d{1,2})\b/.exec(model)?.[1]);
  return generation >= 5 ? 1_000_000 : 200_000;
}
