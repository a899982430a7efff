import { formatAmount, formatUsd, inputOf, tokensIn } from "@troupe/core";
import type { OperationView, ThreadStatus, Usage } from "@troupe/engine";
import { activityWords, operationWords, type Words } from "@troupe/engine/words";
import { Badge } from "./basics.js";
import { clock, timeOfDay } from "./times.js";

const nextTry = (until: string) =>
  Date.parse(until) <= clock.value ? "trying again" : `next try at ${timeOfDay(until)}`;

export const statusOfThread = (thread: ThreadStatus, operation: OperationView) =>
  activityWords(thread, operation, nextTry);

/** An operation can be answered without having passed, so one that has passed is labelled with its result. */
export const statusOfOperation = (operation: OperationView): Words =>
  operation.result === "succeeded" && !operation.open
    ? { tone: "done", label: operation.change?.landed ? "landed" : operation.result }
    : operationWords(operation, nextTry);

interface OriginProps {
  of: { machine?: { name: string; here?: boolean }; untrusted?: boolean; overruled?: boolean };
}

/** Which machine something is from, in a workspace that syncs. Elsewhere it draws nothing. */
export function Origin({ of: { machine, untrusted, overruled } }: OriginProps) {
  return (
    <>
      {machine && !machine.here && <span class="tag">on {machine.name}</span>}
      {untrusted && <Badge tone="failed" label="untrusted" />}
      {overruled && <Badge tone="attention" label="overruled by a take-over" />}
    </>
  );
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function Spent({ usage, usd = null }: { usage: Usage; usd?: number | null }) {
  const detail = `${formatAmount(inputOf(usage))} in (${formatAmount(usage.cache_read_input_tokens)} cached), ${formatAmount(usage.output_tokens)} out`;
  return (
    <span title={detail}>
      {COMPACT.format(tokensIn(usage))} tokens{usd !== null && `, ${formatUsd(usd)}`}
    </span>
  );
}
