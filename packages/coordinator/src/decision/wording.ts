import type { Cause, Message } from "../state/state.js";

/** The messages that the engine writes itself. Models read them, so the composer supplies them. */
export interface Wording {
  noAnswerEscalation(persona: string, why: Silence, lastWords: string): string;
  /** Tells the opener why a commission has ended without an answer from its recipient. */
  commissionClosed(to: string, as: "rejected" | "canceled", cause: Cause): string;
  noWorktree(cause: Cause): string;
  /** What a round asks of a member. */
  briefing(briefing: Briefing): string;
  /** What a member that escalated is told of the opener's reply. */
  replyToQuestion(reply: Message): string;
  /** A round's answer to its opener. */
  report(report: Report): string;
}

export type Silence =
  { kind: "no-answer" } | { kind: "max-turns"; limit: number } | { kind: "stuck"; reason: string };

/** The outcome of one member's thread. */
export interface Contribution {
  from: string;
  thread: string;
  /** Only in a channel that declares steps. */
  step?: string;
  pass?: number;
  /** Undefined if the member timed out without answering. */
  message: Message | undefined;
}

/** The requests in a channel's thread, and the questions about them that have been answered. */
export interface Commission {
  /** The requests that earlier rounds have dealt with. */
  earlier: Message[];
  requests: Message[];
  questions: { asked: Message[]; reply: Message }[];
}

export interface Briefing extends Commission {
  channel: string;
  description: string | undefined;
  /** Whether the host adds the diff. */
  withDiff: boolean;
  /** The final answers of the previous round. */
  lastRound: Contribution[];
  answers: Contribution[];
  /** The rework that this step asked for in its previous pass. */
  ownFindings: Contribution[];
  rework?: { pass: number; max: number; notice: string | undefined; findings: Contribution[] };
  override?: { words: Message; verdict: Contribution[] };
}

export interface Report {
  channel: string;
  /** The thread in which the reader can continue the round. Undefined if the reader cannot continue it. */
  next: { thread: string; after: "round-asked" | "round-stopped" | "round-ended" } | undefined;
  /** A model's summary, which replaces the answers. */
  summary?: string;
  answers: Contribution[];
  ending:
    | { kind: "complete" }
    | { kind: "escalated" }
    | { kind: "unanswered" }
    /** A step that needs no model has failed, and has no rework step to return to. */
    | { kind: "red"; step: string }
    | { kind: "accepted"; words: Message }
    | { kind: "out-of-passes"; step: string; max: number }
    | { kind: "refused"; name: string; problem: string; output: string };
}
