import { runtimeTexts } from "@troupe/composer";
import { addUsage, NO_USAGE, type Usage } from "@troupe/core";
import { toExchanges } from "../turn/exchanges.js";
import { answerToRepeats } from "../turn/repeats.js";
import type { Turn, TurnOutcome } from "../turn/turn.js";
import type { Query } from "./sdk.js";
import type { Tools } from "./tools.js";

/** Very long, because a hook that times out makes no decision, and one hook waits for a whole response. */
const TIMEOUT_S = 86_400;
/** Claude Code shows its model only the start of a hook's text that is longer than this. */
const LONGEST_CONTEXT = 10_000;

interface Run {
  query(): Query;
  /** Ends Claude Code at once. */
  stop(outcome?: TurnOutcome): void;
  /** Ends Claude Code at once, and continues the turn in a new process, which is given the transcript. */
  startOver(): void;
  /** Whether the turn goes on in a new process once this one has left. */
  goesOn: boolean;
  /** Ends it, and the turn throws the error. */
  fail(error: unknown): void;
}

/** The points at which Claude Code asks before it goes on. */
export function hooksFor(turn: Turn, tools: Tools, run: Run) {
  const hook = <Input>(decide: (input: Input) => object | Promise<object>, matcher?: string) => {
    const orFail = async (input: Input) => {
      try {
        return await decide(input);
      } catch (error) {
        run.fail(error);
        return { continue: false };
      }
    };
    return [{ matcher, timeout: TIMEOUT_S, hooks: [orFail] }];
  };
  let beforeSummary = NO_USAGE;

  return {
    PreToolUse: hook(tools.beforeCall.bind(tools)),
    PostToolUse: hook(tools.afterCall.bind(tools)),
    // The last hook before the next request.
    PostToolBatch: hook(async () => {
      const paused = { continue: false, stopReason: runtimeTexts.paused };
      if (turn.hasReplied()) return paused;
      // The results of Claude Code's own tools may still be queued.
      await new Promise(setImmediate);
      await turn.transcript.saved();
      if (turn.hasReplied()) return paused;
      const answer = answerToRepeats(toExchanges(turn.transcript.read()));
      if (answer?.kind === "stuck") run.stop(answer);
      if (answer?.kind === "stuck" || !turn.mayRequest()) return paused;
      if (answer) turn.transcript.append(answer);
      const additionalContext = [answer?.text, await turn.takeSteering()]
        .filter(Boolean)
        .join("\n\n");
      if (!additionalContext) return {};
      await turn.transcript.saved();
      if (additionalContext.length > LONGEST_CONTEXT) {
        // The text is already in the transcript, so it becomes the next process's prompt.
        run.goesOn = true;
        return paused;
      }
      return { hookSpecificOutput: { hookEventName: "PostToolBatch", additionalContext } };
    }),
    PreCompact: hook(async () => {
      beforeSummary = await usageSoFar(run.query());
      return {};
    }),
    SessionStart: hook(() => {
      const additionalContext = turn.restate(runtimeTexts.summarized);
      return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } };
    }, "compact"),
    PostCompact: hook(async ({ compact_summary: summary }: { compact_summary: string }) => {
      const usage = difference(await usageSoFar(run.query()), beforeSummary);
      const text = turn.restate(summary);
      turn.transcript.append({ kind: "compaction", text, model: turn.model, usage });
      await turn.transcript.saved();
      if (!turn.mayRequest()) run.stop();
      else if (turn.restate(runtimeTexts.summarized).length > LONGEST_CONTEXT) run.startOver();
      return {};
    }),
  };
}

/** A summary's request is not streamed to us, and shows only in the session's totals. */
async function usageSoFar(query: Query): Promise<Usage> {
  const { session } = await query.usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET({
    skipBehaviors: true,
  });
  return Object.values(session.model_usage)
    .map((usage) => ({
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_creation_input_tokens: usage.cacheCreationInputTokens,
      cache_read_input_tokens: usage.cacheReadInputTokens,
    }))
    .reduce(addUsage, NO_USAGE);
}

function difference(after: Usage, before: Usage): Usage {
  const usage = { ...after };
  for (const count of Object.keys(usage) as (keyof Usage)[]) usage[count] -= before[count];
  return usage;
}
