import { inputOf, type Usage } from "@troupe/core";
import { LISTED_PRICES } from "./listed-prices.js";

/** US dollars for a million tokens of each kind. */
interface Rates {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
}

export interface Price extends Rates {
  /** A request with more prompt tokens than `above` pays that tier's rates for all of its tokens. */
  tiers?: (Rates & { above: number })[] | undefined;
}

/** The default models that genai-prices does not list yet. A test says when an entry can be removed. */
export const UNLISTED_PRICES: Record<string, Price> = {
  "claude-sonnet-5-6": { input: 2, output: 10, cache_read: 0.1, cache_write: 2.5 },
  "claude-opus-5-6": { input: 4, output: 20, cache_read: 0.2, cache_write: 5 },
  "claude-fable-5-2": { input: 8, output: 40, cache_read: 0.2, cache_write: 10 },
};

const entryIn = (table: Record<string, Price>, model: string) =>
  Object.hasOwn(table, model) ? table[model] : undefined;

/** The workspace's own price, or else the list price. A model never borrows that of a similar one. */
export function priceOf(
  { prices = {} }: { prices?: Record<string, Price> },
  model: string,
): Price | undefined {
  const undated = model.replace(/-\d{8}$/, "");
  const own = entryIn(prices, model) ?? entryIn(prices, undated);
  if (own) return own;
  return entryIn(LISTED_PRICES, undated) ?? entryIn(UNLISTED_PRICES, undated);
}

/** What one request costs, in billionths of a dollar. Cached tokens count towards its tier. */
export function costOf(price: Price, usage: Usage): number {
  const passed = price.tiers?.filter(({ above }) => inputOf(usage) > above);
  const rates = passed?.sort((a, b) => b.above - a.above)[0] ?? price;
  const millionths =
    usage.input_tokens * rates.input +
    usage.output_tokens * rates.output +
    usage.cache_read_input_tokens * rates.cache_read +
    usage.cache_creation_input_tokens * rates.cache_write;
  return Math.round(millionths * 1000);
}
