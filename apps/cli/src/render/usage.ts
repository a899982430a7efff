import type { Usage } from "@troupe/core";
import { number } from "../terminal/text.js";

export function renderUsage(usage: Usage): string {
  const cached = usage.cache_read_input_tokens;
  const input = usage.input_tokens + usage.cache_creation_input_tokens + cached;
  const share = cached > 0 ? ` (${number(cached)} cached)` : "";
  return `${number(input)} tokens in${share}, ${number(usage.output_tokens)} out`;
}
