import type { Usage } from "@troupe/core";
import type { Cause, Party } from "./state.js";

export interface Send {
  type: "send";
  from: Party;
  to: string;
  body: string;
  refs: Record<string, string>;
}

export interface Reply {
  type: "reply";
  from: Party;
  /** Left out, a session means the thread it serves. */
  thread?: string;
  body: string;
  escalate: boolean;
}

export interface EndTurn {
  type: "end-turn";
  session: string;
  turn: number;
  outcome:
    | { kind: "ended" }
    | { kind: "stuck"; reason: string }
    | ({ kind: "interrupted" } & Cause);
  /** The last thing the model said in plain text. */
  lastWords: string;
}

export type Command =
  | Send
  | Reply
  | { type: "resume"; from: Party }
  | { type: "start-turn"; session: string; turn: number }
  | { type: "record-usage"; session: string; model: string; usage: Usage }
  | EndTurn;
