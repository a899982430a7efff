import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runtimeTexts } from "@troupe/composer";
import { callsOf, toExchanges } from "../exchanges.js";
import { OUTCOME_UNKNOWN } from "../messages.js";
import { splitTranscript } from "../recollection.js";
import type { Turn } from "../turn.js";

const mark = (folder: string) => join(folder, "saved-whole");

export function markSaved(folder: string): void {
  writeFileSync(mark(folder), "");
}

/**
 * What Claude Code is told, and whether it continues its own copy of the conversation. A copy from a
 * run that was cut short may lack its last steps, so the transcript is retold in its place.
 */
export function openTurn(
  { transcript }: Turn,
  folder: string,
): { prompt: string; resumes: boolean } {
  const last = toExchanges(transcript.read()).at(-1);
  const open = callsOf(last?.response).filter(({ id }) => !last?.results.has(id));
  for (const { id } of open) {
    transcript.append({ kind: "result", tool_use_id: id, ...OUTCOME_UNKNOWN });
  }
  const resumes = existsSync(mark(folder));
  rmSync(resumes ? mark(folder) : folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  const { history, inputs } = splitTranscript(transcript.read());
  const news = inputs.length > 0 ? inputs.join("\n\n") : runtimeTexts.interrupted;
  return { prompt: resumes ? news : runtimeTexts.withHistory(history, news), resumes };
}
