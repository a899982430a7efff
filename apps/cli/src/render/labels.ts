import { formatAmount, formatUsd, inputOf, type Usage } from "@troupe/core";
import type { Judgement, MessageView, Whereabouts } from "@troupe/engine";
import { bold, cyan, dim, oneLine, red, type Text, yellow } from "../terminal/text.js";

export function renderTokens(usage: Usage, usd: number | null = null): string {
  const cached = usage.cache_read_input_tokens;
  const share = cached > 0 ? ` (${formatAmount(cached)} cached)` : "";
  const cost = usd === null ? "" : `, ${formatUsd(usd)}`;
  return `${formatAmount(inputOf(usage))} tokens in${share}, ${formatAmount(usage.output_tokens)} out${cost}`;
}

/** Nothing for work that has succeeded, or has no answer yet. */
export function renderResult({ result, reasons }: Judgement): Text[] {
  if (result !== "failed" && result !== "accepted") return [];
  const colour = result === "failed" ? red : yellow;
  return [
    bold(colour(`Result: ${result}`)),
    ...reasons.map(({ msg }) => colour(`  ${oneLine(msg, 500)}`)),
  ];
}

const UNTRUSTED = red(" [untrusted]");

/** The machine that runs a chat, unless it is this one. */
export function renderWhereabouts({ machine, untrusted }: Whereabouts): Text {
  return [machine && !machine.here ? cyan(` on ${machine.name}`) : "", untrusted ? UNTRUSTED : ""];
}

/** The machine on which something was written. */
export function renderOrigin(
  origin: Pick<MessageView, "machine" | "untrusted" | "overruled">,
): Text {
  return [
    origin.machine ? dim(`  on ${origin.machine.name}`) : "",
    origin.untrusted ? UNTRUSTED : "",
    origin.overruled ? yellow(" [overruled by a take-over]") : "",
  ];
}
