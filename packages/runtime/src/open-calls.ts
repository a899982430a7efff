import { callsOf, toExchanges } from "./exchanges.js";
import { OUTCOME_UNKNOWN } from "./messages.js";
import type { Turn } from "./turn.js";

/** A call with no stored result may already have had its effect, so it is never run again. */
export function closeOpenCalls({ transcript }: Pick<Turn, "transcript">): void {
  const last = toExchanges(transcript.read()).at(-1);
  for (const { id } of callsOf(last?.response)) {
    if (last?.results.has(id)) continue;
    transcript.append({ kind: "result", tool_use_id: id, ...OUTCOME_UNKNOWN });
  }
}
