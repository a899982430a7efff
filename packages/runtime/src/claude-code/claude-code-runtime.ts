import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runtimeTexts } from "@troupe/composer";
import { credentialsProblem, type Media } from "@troupe/models";
import { closeOpenCalls, outcomeOf, toExchanges } from "../turn/exchanges.js";
import { splitTranscript } from "../turn/history.js";
import { interrupted } from "../turn/interruption.js";
import { answerToRepeats } from "../turn/repeats.js";
import { withAttachments } from "../turn/shown-media.js";
import type { Runtime, Turn } from "../turn/turn.js";
import { type ClaudeCodeOptions, sessionOptions } from "./options.js";
import { Run } from "./run.js";
import { loadSdk, type Prompt } from "./sdk.js";
import { blocksOf } from "./tools.js";

/** Claude Code's own loop, prompt and compaction, under the persona's rules. One process for each turn. */
export function claudeCodeRuntime(options: ClaudeCodeOptions): Runtime {
  return {
    async runTurn(turn) {
      if (turn.hasReplied()) return { kind: "ended" };
      const exchanges = toExchanges(turn.transcript.read());
      const settled = outcomeOf(exchanges);
      if (settled) return settled;
      const answer = answerToRepeats(exchanges);
      if (answer?.kind === "stuck") return answer;
      const problem = credentialsProblem(turn.credentials());
      if (problem) return interrupted(problem);
      const sdk = await loadSdk();
      while (!turn.signal.aborted && turn.mayRequest()) {
        const { prompt, resumes } = openTurn(turn, options.folder);
        const run = new Run(turn);
        const start = { ...sessionOptions(turn, options), continue: resumes };
        const outcome = await run.toEnd(sdk, prompt, start);
        // Claude Code's copy may be continued only if our transcript holds everything that the copy holds.
        await turn.transcript.saved();
        if (outcome.kind !== "ended") return outcome;
        if (run.isSaved) writeFileSync(mark(options.folder), "");
        if (!run.goesOn || turn.hasReplied()) break;
      }
      return { kind: "ended" };
    },
  };
}

const mark = (folder: string) => join(folder, "saved-whole");

/**
 * What Claude Code is told, and whether it continues its own copy of the conversation. A copy from a
 * run that was cut short may lack its last steps, so the transcript is retold in its place.
 */
function openTurn(turn: Turn, folder: string): { prompt: Prompt; resumes: boolean } {
  const { transcript } = turn;
  closeOpenCalls({ transcript });
  const resumes = existsSync(mark(folder));
  rmSync(resumes ? mark(folder) : folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  const { history, inputs } = splitTranscript(transcript.read());
  const news = inputs.length > 0 ? inputs.join("\n\n") : runtimeTexts.interrupted;
  const told = resumes ? news : runtimeTexts.withHistory(history, news);
  const { text, media } = withAttachments(turn, told, { onlyNew: resumes });
  return { prompt: media ? messageWith(text, media) : text, resumes };
}

async function* messageWith(text: string, media: readonly Media[]) {
  const message = { role: "user", content: blocksOf(text, media) };
  yield { type: "user", message, parent_tool_use_id: null };
}
