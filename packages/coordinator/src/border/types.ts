import type { Cause, MessageKind } from "../state.js";

/** One workspace's end of a thread that the two share, under one id. */
export interface Border {
  /** The other workspace, as `owner/repo`. */
  workspace: string;
  /** `out`: this workspace commissioned. `in`: it serves. */
  side: "out" | "in";
  /** What the other side has not acknowledged, oldest first. Each side numbers its own from 1. */
  outgoing: Crossing[];
  sent: number;
  received: number;
  /** Whether the serving persona has started on the newest request. */
  working: boolean;
  /** The newest sign of life that was seen on the serving side. */
  lastSign: number;
  ending: Ending | null;
}

export interface Ending {
  as: "rejected" | "canceled";
  cause: Cause;
}

export type Crossing = { number: number } & (
  | { kind: "message"; message: string; settles: number | null }
  | { kind: "working" }
  | ({ kind: "end" } & Ending)
);

/** The commissions that descend from one person's message, across workspaces. */
export interface Chain {
  id: string;
  startedAt: number;
}

/** All that crosses at one time. It is signed whole. */
export interface Passage {
  thread: string;
  number: number;
  /** The commissioner's handle and the thread's depth, as the commissioning coordinator knows them. */
  role: string;
  depth: number;
  chain: Chain;
  /** The handle of the persona that serves. */
  persona: string;
  content:
    | {
        kind: MessageKind;
        body: string;
        substituted: boolean;
        /** For an answer that left no request unread: how many crossings its side had received. */
        settles: number | null;
      }
    | { kind: "working" }
    | ({ kind: "end" } & Ending);
}

export type BorderFact = { thread: string } & (
  | { type: "crossing-received"; number: number; working: boolean; settles: boolean }
  | { type: "crossing-delivered"; number: number }
  | { type: "border-life-seen"; at: number }
  /** `tell`: the other side does not know yet. */
  | { type: "border-closed"; ending: Ending; tell: boolean }
);

export type BorderCommand =
  /** A passage whose signature has been checked, from a trusted workspace. */
  | { type: "arrive"; workspace: string; passage: Passage }
  /** `refusal`: the other side will never take it. */
  | { type: "crossed"; thread: string; number: number; refusal?: Cause }
  | { type: "check-border"; thread: string; lastSign: number }
  /** Whether waiting for the working copy would close a circle in which this chain is the youngest. */
  | { type: "line-checked"; deadlock: boolean };
