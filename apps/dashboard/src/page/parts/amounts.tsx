import { formatAmount, formatDuration, formatUsd, inputOf, tokensIn } from "@troupe/core";
import type { Usage } from "@troupe/engine";
import { clock } from "../state/clock.js";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const count = (amount: number, noun: string) =>
  `${formatAmount(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export function Spent({ usage, usd = null }: { usage: Usage; usd?: number | null }) {
  const detail = `${formatAmount(inputOf(usage))} in (${formatAmount(usage.cache_read_input_tokens)} cached), ${formatAmount(usage.output_tokens)} out`;
  return (
    <span title={detail}>
      {COMPACT.format(tokensIn(usage))} tokens{usd !== null && `, ${formatUsd(usd)}`}
    </span>
  );
}

/** How long ago, in the largest unit. */
export function Age({ at }: { at: string }) {
  const [age] = formatDuration(clock.use() - Date.parse(at)).split(" ");
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {age} ago
    </time>
  );
}

export const timeOfDay = (at: string) => new Date(at).toLocaleTimeString([], { hourCycle: "h23" });

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {timeOfDay(at)}
    </time>
  );
}
