import { checkVariables } from "../check-variables.js";
import { modelVariables } from "../credentials.js";
import { outcomeOf, toExchanges } from "../exchanges.js";
import type { Runtime } from "../turn.js";
import { markSaved, openTurn } from "./opening.js";
import { type ClaudeCodeOptions, sessionOptions } from "./options.js";
import { Run } from "./run.js";
import { loadSdk } from "./sdk.js";

/** Claude Code's own loop, prompt and compaction, under the persona's rules. One process for each turn. */
export function claudeCodeRuntime(options: ClaudeCodeOptions): Runtime {
  return {
    async runTurn(turn) {
      if (turn.hasReplied()) return { kind: "ended" };
      const settled =
        outcomeOf(toExchanges(turn.transcript.read())) ??
        checkVariables(modelVariables(turn.credentials()));
      if (settled) return settled;
      const sdk = await loadSdk();
      if (turn.signal.aborted || !turn.mayRequest()) return { kind: "ended" };

      const { prompt, resumes } = openTurn(turn, options.folder);
      const run = new Run(turn);
      const start = { ...sessionOptions(turn, options), continue: resumes };
      const outcome = await run.toEnd(sdk, prompt, start);
      if (run.isSaved && outcome.kind === "ended") markSaved(options.folder);
      return outcome;
    },
  };
}
