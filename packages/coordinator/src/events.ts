import type { Usage } from "@troupe/core";
import type { Cause, Message, Thread } from "./state.js";

/** What can happen in an operation. These are stored for good: add to them, never change one. */
export type Fact =
  | { type: "operation-opened"; id: string; catalogue: string }
  | { type: "operation-ended" }
  | { type: "operation-reopened" }
  | { type: "thread-opened"; thread: NewThread }
  | { type: "message-posted"; message: Message }
  | {
      type: "session-opened";
      session: string;
      persona: string;
      thread: string;
      declaration: string;
    }
  | { type: "session-reminded"; session: string }
  | { type: "turn-queued"; session: string }
  /** Delivers the session's whole inbox. */
  | { type: "turn-started"; session: string }
  | { type: "model-answered"; session: string; model: string; usage: Usage }
  | { type: "turn-ended"; session: string }
  | { type: "turn-interrupted"; session: string; cause: Cause };

export type NewThread = Pick<
  Thread,
  "id" | "parent" | "depth" | "opener" | "to" | "session" | "subject" | "refs"
>;
