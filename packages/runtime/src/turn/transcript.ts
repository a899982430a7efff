import type { Usage } from "@troupe/core";
import {
  type AnthropicBlock,
  fromAnthropicBlock,
  fromAnthropicStop,
  type ModelResponse,
  type StoredMedia,
} from "@troupe/models";

/** One step of a session's conversation. Entries are stored as JSON and never rewritten. */
export type TranscriptEntry =
  | InputEntry
  /** What a program wrote beside the conversation. It is never sent to a model's API. */
  | { kind: "output"; text: string }
  | (ModelResponse & { reported?: Reported })
  /** From here on the model sees `text` in the place of all before. `usage` is the summary's. */
  | { kind: "compaction"; text: string; model: string; usage: Usage; media?: StoredMedia[] }
  /** A request that was billed, and of which nothing is used. */
  | {
      kind: "discarded";
      reason: "broken_stream" | "no_summary";
      model: string;
      usage: Usage;
      reported?: Reported;
    }
  | ResultEntry;

/** The spending that another agent reports, and the units (tokens or dollars) in which its report is incomplete. */
export interface Reported {
  usd: number;
  uncounted: ("tokens" | "usd")[];
}

export interface InputEntry {
  kind: "input";
  text: string;
  /** The ids of the messages that the text delivers. */
  messages?: string[];
  /** The attachments of those messages. */
  media?: StoredMedia[];
  /** From here on the model is sent none of the images and PDFs that came before. */
  dropsMedia?: true;
}

export interface ResultEntry {
  kind: "result";
  /** The id of the tool call. */
  call: string;
  text: string;
  isError: boolean;
  media?: StoredMedia[];
  /** The rules that this result hands over. The host fills it in. */
  rules?: { subject: string; hash: string; via: "held" | "menu" }[];
}

/** Release 0.1 stored responses and results in the Messages API's own shapes. */
type AnthropicEntry =
  | (Omit<ModelResponse, "blocks" | "stop"> & {
      content: AnthropicBlock[];
      stop_reason: string | null;
    })
  | (Omit<ResultEntry, "call" | "isError"> & { tool_use_id: string; is_error: boolean });

/** An entry that any release stored, in today's shape. */
export function readEntry(stored: unknown): TranscriptEntry {
  const entry = stored as TranscriptEntry | AnthropicEntry;
  if ("content" in entry) {
    const { content, stop_reason, ...rest } = entry;
    const blocks = content.map(fromAnthropicBlock);
    return { ...rest, blocks, stop: fromAnthropicStop(stop_reason) };
  }
  if ("tool_use_id" in entry) {
    const { tool_use_id: call, is_error: isError, ...rest } = entry;
    return { ...rest, call, isError };
  }
  return entry;
}
