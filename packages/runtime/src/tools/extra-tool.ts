import { toolTexts } from "@troupe/composer";
import { errorMessage } from "@troupe/core";
import type { ExtraTool } from "../turn.js";
import type { Tool } from "./tool.js";

const KEPT_AT_EACH_END = 15_000;

/** Somebody else's tool, held to the same limit of output as the shell. Its faults are not ours. */
export function extraTool(tool: ExtraTool): Tool {
  return {
    description: tool.description,
    inputSchema: tool.inputSchema,
    async run(input, { signal }) {
      try {
        const { text, isError } = await tool.call(input, signal);
        return { text: withoutMiddle(text), isError };
      } catch (error) {
        const failure = withoutMiddle(toolTexts.call.failed(errorMessage(error)));
        return { text: signal.aborted ? toolTexts.call.stopped : failure, isError: true };
      }
    },
  };
}

function withoutMiddle(text: string): string {
  const excess = text.length - 2 * KEPT_AT_EACH_END;
  if (excess <= 0) return text;
  const gap = toolTexts.bash.middleCut(excess);
  return text.slice(0, KEPT_AT_EACH_END) + gap + text.slice(-KEPT_AT_EACH_END);
}
