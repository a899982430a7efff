/** What may be spent before work is interrupted. At least one of the two is present. */
export interface Budget {
  tokens?: number | undefined;
  usd?: number | undefined;
}

/** US dollars for a million tokens of each kind. */
export interface Price {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
}

/** The part of the settings that is about spending. A key that is not written is absent. */
export interface BudgetSettings {
  /** For each operation. */
  budget?: Budget;
  /** By model id. */
  prices?: Record<string, Price>;
}

export function priceOf({ prices = {} }: BudgetSettings, model: string): Price | undefined {
  return Object.hasOwn(prices, model) ? prices[model] : undefined;
}
