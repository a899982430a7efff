import { isDeepStrictEqual } from "node:util";
import { runtimeTexts } from "@troupe/composer";
import { oneLine } from "@troupe/core";
import type { ToolCallBlock } from "@troupe/models";
import { callsOf, type Exchange, OUTCOME_UNKNOWN } from "./exchanges.js";
import type { InputEntry } from "./transcript.js";

const TOLD_AT = 5;
const STUCK_AT = 10;
const LONGEST_CALL = 200;
const NOTICE = runtimeTexts.repeats.notice(TOLD_AT, STUCK_AT);

/**
 * The response to a session that keeps making the same call with the same result: an input that tells it so, or the
 * end of its turn. It depends on the transcript alone, so the next host continues the count.
 */
export function answerToRepeats(
  exchanges: readonly Exchange[],
): InputEntry | { kind: "stuck"; reason: string } | undefined {
  const { call, times, wasTold } = newestRun(exchanges);
  if (call && times >= STUCK_AT) {
    const shown = oneLine(`${call.name} ${JSON.stringify(call.input)}`, LONGEST_CALL);
    return { kind: "stuck", reason: runtimeTexts.repeats.stuck(shown, times) };
  }
  return times >= TOLD_AT && !wasTold ? { kind: "input", text: NOTICE } : undefined;
}

/** The equal calls at the end of a conversation. A message starts the count anew. */
function newestRun(exchanges: readonly Exchange[]) {
  const run: { call?: ToolCallBlock; times: number; wasTold: boolean } = {
    times: 0,
    wasTold: false,
  };
  let newest: unknown;
  for (let index = exchanges.length - 1; index >= 0; index--) {
    const { response, results, inputs } = exchanges[index] as Exchange;
    if (inputs.some((text) => text !== NOTICE)) break;
    for (const call of callsOf(response).toReversed()) {
      const result = results.get(call.id);
      // A call that a dying host cut short neither counts nor ends the run.
      if (result && result.text !== OUTCOME_UNKNOWN.text) {
        const step = [call.name, effectiveInput(call), result.text, result.isError];
        newest ??= step;
        if (!isDeepStrictEqual(step, newest)) return run;
        run.call ??= call;
        run.times += 1;
      }
      run.wasTold ||= inputs.length > 0;
    }
  }
  return run;
}

/** A shell call's description is ignored when calls are compared. */
function effectiveInput({ name, input }: ToolCallBlock): unknown {
  return name === "Bash" ? { ...Object(input), description: undefined } : input;
}
