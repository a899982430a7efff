import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { runtimeTexts } from "@troupe/composer";
import { callsOf, toExchanges } from "../exchanges.js";
import { OUTCOME_UNKNOWN } from "../messages.js";
import { splitTranscript } from "../recollection.js";
import type { Turn } from "../turn.js";

/** What Claude Code is told, and whether it continues the conversation that it has kept. */
export function openTurn(
  { transcript }: Turn,
  folder: string,
): { prompt: string; resumes: boolean } {
  const last = toExchanges(transcript.read()).at(-1);
  const open = callsOf(last?.response).filter(({ id }) => !last?.results.has(id));
  for (const { id } of open) {
    transcript.append({ kind: "result", tool_use_id: id, ...OUTCOME_UNKNOWN });
  }
  const entries = transcript.read();
  const { history, inputs, latest } = splitTranscript(entries);
  const cutShort = open.length > 0 || inputs.length === 0;
  const prompt = [...(cutShort ? [runtimeTexts.interrupted] : []), ...inputs].join("\n\n");
  if (latest.length === entries.length) return { prompt, resumes: false };
  if (hasConversation(folder)) return { prompt, resumes: true };
  return { prompt: runtimeTexts.withHistory(history, prompt), resumes: false };
}

function hasConversation(folder: string): boolean {
  const projects = join(folder, "projects");
  const files = existsSync(projects) ? readdirSync(projects, { recursive: true }) : [];
  return files.some((file) => String(file).endsWith(".jsonl"));
}
