import type { Usage } from "@troupe/core";
import type { Budget } from "@troupe/declarations";
import type { Chance } from "./chance.js";

/** By stage. */
export const MODELS = { intern: "flat", junior: "tiered", senior: "tiered", principal: "flat" };

/** Billionths of a dollar for an input, output, cache-read and cache-write token. No two are alike. */
const RATES = {
  usual: [3000, 15_000, 300, 3750],
  above100: [6000, 22_500, 600, 7500],
  above200: [12_000, 45_000, 1200, 16_000],
} as const;

const declared = ([input, output, read, write]: (typeof RATES)[keyof typeof RATES]) => ({
  input: input / 1000,
  output: output / 1000,
  cache_read: read / 1000,
  cache_write: write / 1000,
});

/** As `nxs.yaml` gives them. */
export const PRICES = {
  flat: declared(RATES.usual),
  tiered: {
    ...declared(RATES.usual),
    tiers: [
      { above: 100, ...declared(RATES.above100) },
      { above: 200, ...declared(RATES.above200) },
    ],
  },
};

export interface Spent {
  tokens: number;
  /** In billionths of a dollar. */
  cost: number;
}

/** The observer's own reckoning, in whole numbers. */
export function reckon(model: string, usage: Usage): Spent {
  const { input_tokens: input, output_tokens: output } = usage;
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  const prompt = input + read + written;
  const tier =
    model === "flat" || prompt <= 100 ? "usual" : prompt <= 200 ? "above100" : "above200";
  const rates = RATES[tier];
  return {
    tokens: prompt + output,
    cost: input * rates[0] + output * rates[1] + read * rates[2] + written * rates[3],
  };
}

/** In tokens, dollars or both. It pays for a request or a few, times `size`. */
export function drawBudget(chance: Chance, size = 1): Budget {
  const units = chance.pick(["tokens", "usd", "usd", "both"]);
  return {
    ...(units !== "usd" && { tokens: size * (50 + chance.below(400)) }),
    ...(units !== "tokens" && { usd: (size * (5 + chance.below(40))) / 10_000 }),
  };
}
