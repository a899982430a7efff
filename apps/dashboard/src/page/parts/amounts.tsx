import { formatAmount, formatUsd, inputOf, tokensIn } from "@troupe/core";
import type { Usage } from "@troupe/engine";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function Spent({ usage, usd = null }: { usage: Usage; usd?: number | null }) {
  const detail = `${formatAmount(inputOf(usage))} in (${formatAmount(usage.cache_read_input_tokens)} cached), ${formatAmount(usage.output_tokens)} out`;
  return (
    <span title={detail}>
      {COMPACT.format(tokensIn(usage))} tokens{usd !== null && `, ${formatUsd(usd)}`}
    </span>
  );
}
