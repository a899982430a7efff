import { formatUsd, inputOf, type Usage } from "@troupe/core";
import { number } from "../terminal/text.js";

export function renderUsage(usage: Usage, usd: number | null = null): string {
  const cached = usage.cache_read_input_tokens;
  const share = cached > 0 ? ` (${number(cached)} cached)` : "";
  const cost = usd === null ? "" : `, ${formatUsd(usd)}`;
  return `${number(inputOf(usage))} tokens in${share}, ${number(usage.output_tokens)} out${cost}`;
}
