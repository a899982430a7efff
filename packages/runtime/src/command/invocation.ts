import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runtimeTexts } from "@troupe/composer";
import { splitTranscript } from "../turn/history.js";
import { type Turn, wholePrompt } from "../turn/turn.js";

/** What a run is told. The program remembers nothing, so the conversation so far comes first. */
export function messageOf({ transcript }: Turn, startLine: string): string | undefined {
  const entries = transcript.read();
  const { inputs, latest } = splitTranscript(entries);
  if (inputs.length === 0) return undefined;
  const isStart = (entry: { text?: string }) => entry.text === startLine;
  const { history } = splitTranscript(entries.filter((it) => it.kind !== "output" || !isStart(it)));
  const cutShort = latest.some((entry) => entry.kind === "output" && isStart(entry));
  const news = cutShort ? [...inputs, runtimeTexts.interrupted] : inputs;
  return runtimeTexts.withHistory(history, news.join("\n\n"));
}

/** Writes the two files, and puts their paths into the command. No shell reads its words. */
export function prepare(command: readonly string[], folder: string, turn: Turn, message: string) {
  const values = {
    prompt_file: join(folder, "prompt.md"),
    message_file: join(folder, "message.md"),
    model: turn.model,
  };
  const prompt = wholePrompt(turn.system);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(values.prompt_file, `${prompt}\n`, { mode: 0o600 });
  writeFileSync(values.message_file, `${message}\n`, { mode: 0o600 });

  const names = (placeholder: string) => command.some((word) => word.includes(placeholder));
  const unnamed = [!names("{prompt_file}") && prompt, !names("{message_file}") && message];
  return {
    words: command.map((word) =>
      word.replace(
        /\{(prompt_file|message_file|model)\}/g,
        (_, name: keyof typeof values) => values[name],
      ),
    ),
    /** The prompt and the message go to standard input if the command has no placeholder for them. */
    input: unnamed.flatMap((text) => (text ? `${text}\n` : [])).join("\n"),
  };
}
