import type { Usage } from "@troupe/core";

/** A block of a model's response, stored as it came so that it goes back unchanged. */
export interface ResponseBlock {
  type: string;
  [field: string]: unknown;
}

/** One step of a session's conversation. Entries are stored as JSON and never rewritten. */
export type TranscriptEntry =
  /** `messages` has the ids of those that the text delivers. */
  | { kind: "input"; text: string; messages?: string[] }
  /** What a program wrote beside the conversation. It is never sent to the Messages API. */
  | { kind: "output"; text: string }
  | {
      kind: "response";
      model: string;
      content: ResponseBlock[];
      stop_reason: string | null;
      usage: Usage;
    }
  /** From here on the model sees `text` in the place of all before. `usage` is the summary's. */
  | { kind: "compaction"; text: string; model: string; usage: Usage }
  /** A request that was billed, and of which nothing is used. */
  | { kind: "discarded"; reason: "broken_stream" | "no_summary"; model: string; usage: Usage }
  | {
      kind: "result";
      tool_use_id: string;
      text: string;
      is_error: boolean;
      /** The rules that this result hands over. The engine fills it in. */
      rules?: { subject: string; hash: string; via: "held" | "menu" }[];
    };
