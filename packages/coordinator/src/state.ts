import type { Usage } from "@troupe/core";

/**
 * Everything the coordinator knows about one operation. It holds no message bodies, so it does not
 * grow as a conversation goes on. Its records are stored as JSON and replaced, never changed.
 */
export interface State {
  operation: Operation;
  threads: ReadonlyMap<string, Thread>;
  sessions: ReadonlyMap<string, Session>;
}

export interface Operation {
  /** The id of its root thread. */
  id: string;
  /** The hash of the declarations and settings it runs on. */
  catalogue: string;
  open: boolean;
  openedAt: number;
  usage: Usage;
}

export type Party =
  { kind: "person"; name: string } | { kind: "session"; session: string; name: string };

export interface Thread {
  id: string;
  parent: string | null;
  depth: number;
  opener: Party;
  to: string;
  session: string;
  subject: string;
  refs: Record<string, string>;
  openedAt: number;
  state: "open" | "answered";
  since: number;
  /** These three describe the newest answer, and are cleared when the opener writes again. */
  answer: string | null;
  escalated: boolean;
  substituted: boolean;
}

export interface Session {
  id: string;
  persona: string;
  /** The thread it serves. */
  thread: string;
  phase: "idle" | "queued" | "running" | "interrupted";
  since: number;
  /** How many turns it has been queued for. */
  turn: number;
  /** What has arrived for it and has not been delivered yet. */
  inbox: Held[];
  /** Whether it has answered in its newest turn. */
  replied: boolean;
  /** Whether its newest input was a reminder and nothing else. */
  reminded: boolean;
  /** Model requests since its last answer. */
  requests: number;
  usage: Usage;
  cause: Cause | null;
}

export type MessageKind = "request" | "answer" | "escalation";

export type Held = { kind: MessageKind; thread: string; message: string } | { kind: "reminder" };

export interface Cause {
  code: string;
  msg: string;
}

export interface Message {
  id: string;
  thread: string;
  from: Party;
  kind: MessageKind;
  body: string;
  /** The engine wrote it in the place of `from`. */
  substituted: boolean;
}
