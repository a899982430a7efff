import { formatAmount, formatUsd, inputOf, type Usage } from "@troupe/core";

export function renderTokens(usage: Usage, usd: number | null = null): string {
  const cached = usage.cache_read_input_tokens;
  const share = cached > 0 ? ` (${formatAmount(cached)} cached)` : "";
  const cost = usd === null ? "" : `, ${formatUsd(usd)}`;
  return `${formatAmount(inputOf(usage))} tokens in${share}, ${formatAmount(usage.output_tokens)} out${cost}`;
}
