import type { HistoryEntry } from "@troupe/composer";
import type { Block } from "@troupe/models";
import type { TranscriptEntry } from "./transcript.js";

/** A transcript as what has been responded to, and the inputs that still wait for a response. */
export function splitTranscript(entries: readonly TranscriptEntry[]) {
  const answered = entries.findLastIndex(
    ({ kind }) => kind === "response" || kind === "compaction",
  );
  const isWaiting = (entry: TranscriptEntry, index: number) =>
    index > answered && entry.kind === "input";
  return {
    history: entries.filter((entry, index) => !isWaiting(entry, index)).flatMap(historyOf),
    inputs: entries.filter(isWaiting).flatMap((entry) => ("text" in entry ? entry.text : [])),
    /** The entries after the last response or compaction. */
    latest: entries.slice(answered + 1),
  };
}

export function historyOf(entry: TranscriptEntry): HistoryEntry[] {
  switch (entry.kind) {
    case "input":
    case "compaction":
      return [{ kind: "told", text: entry.text }];
    case "output":
      return [{ kind: "wrote", text: entry.text }];
    case "result":
      return [{ kind: "result", text: entry.text }];
    case "response":
      return entry.blocks.flatMap(historyOfBlock);
    case "discarded":
      return [];
  }
}

function historyOfBlock(block: Block): HistoryEntry[] {
  if (block.type === "text") return [{ kind: "wrote", text: block.text }];
  if (block.type !== "tool_call") return [];
  return [{ kind: "called", text: `${block.name} ${JSON.stringify(block.input)}` }];
}
