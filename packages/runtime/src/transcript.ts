import type { Usage } from "@troupe/core";

/** A block of a model's response, stored as it came so that it goes back unchanged. */
export interface ResponseBlock {
  type: string;
  [field: string]: unknown;
}

/** One step of a session's conversation. Entries are stored as JSON and never rewritten. */
export type TranscriptEntry =
  | { kind: "input"; text: string }
  | {
      kind: "response";
      model: string;
      content: ResponseBlock[];
      stop_reason: string | null;
      usage: Usage;
    }
  | { kind: "result"; tool_use_id: string; text: string; is_error: boolean };
