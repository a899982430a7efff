import type { Usage } from "@troupe/core";
import type { Budget, Job } from "@troupe/declarations";
import type { Bill, Holder, Unit } from "../state/accounts.js";
import type {
  Border,
  Cause,
  Chain,
  Contract,
  Ending,
  Entry,
  HeldCall,
  Member,
  Message,
  OutageWait,
  RuleDue,
  Thread,
  Way,
} from "../state/state.js";
import type { Check, Landing, Snapshot } from "../state/worktree.js";

/** What can happen in an operation. These are stored for good: add to them, never change one. */
export type Fact =
  | {
      type: "operation-opened";
      id: string;
      catalogue: string;
      chain?: Chain | undefined;
      contract?: Contract | undefined;
      scope?: string | undefined;
    }
  | { type: "operation-ended" }
  | { type: "operation-reopened" }
  | { type: "declarations-renewed"; catalogue: string }
  | { type: "thread-opened"; thread: OpenedThread }
  | { type: "thread-closed"; thread: string; as: "stale" | "withdrawn"; rejection?: Cause }
  | { type: "message-posted"; message: Message }
  | { type: "lease-requested" }
  | { type: "lease-granted" }
  | { type: "lease-forgone" }
  | { type: "line-checked" }
  | { type: "budget-raised"; holder: Holder; to: Budget }
  | SessionFact
  | RoundFact
  | BorderFact
  | OwnerFact
  | WorkFact;

export type WorkFact =
  | { type: "worktree-requested"; base: string | null }
  | { type: "worktree-opened"; path: string; branch: string; base: string; snapshot: Snapshot }
  | { type: "worktree-failed"; cause: Cause }
  | { type: "worktree-resumed" }
  /** It covers the first `upTo` turns and checks that ended. */
  | { type: "work-saved"; upTo: number; snapshot: Snapshot }
  | { type: "worktree-closing" }
  /** `left`: why the worktree could not be removed. */
  | { type: "worktree-closed"; hasBranch: boolean; left?: Cause | undefined }
  | { type: "check-ran"; thread: string; check: Check }
  | { type: "landing-allowed"; accepted: string[]; approved: boolean }
  | { type: "landing-prepared"; landing: Landing }
  | { type: "landed" }
  | { type: "base-merged"; tip: string }
  | { type: "pull-request-opened"; url: string }
  | { type: "branch-discarded" };

export type SessionFact =
  | {
      type: "session-opened";
      session: string;
      persona: string;
      thread: string;
      declaration: string;
      exclusive: boolean;
    }
  | { type: "session-assigned"; session: string; thread: string }
  | { type: "session-stopped"; session: string }
  | { type: "life-seen"; session: string; at: number }
  | { type: "session-reminded"; session: string }
  | { type: "session-steered"; session: string; message: string }
  /** In the middle of a turn. */
  | { type: "steering-delivered"; session: string }
  | { type: "approval-asked"; session: string; approval: string; call: HeldCall }
  | {
      type: "approval-decided";
      session: string;
      approval: string;
      approved: boolean;
      by: string;
      note?: string | undefined;
    }
  | { type: "approval-used"; session: string }
  | { type: "turn-queued"; session: string }
  /** Delivers the session's whole inbox. */
  | { type: "turn-started"; session: string }
  /** `broken`: the response broke off. Its tokens count, but it uses up none of `max_turns`. */
  | {
      type: "model-answered";
      session: string;
      model: string;
      usage: Usage;
      broken?: boolean;
      bill?: Bill;
      uncounted?: Unit[];
    }
  | { type: "outage-changed"; session: string; outage: OutageWait | null }
  | { type: "context-compacted"; session: string }
  | { type: "turn-ended"; session: string }
  | { type: "turn-interrupted"; session: string; cause: Cause }
  | ({ type: "rule-due"; session: string } & RuleDue)
  /** `body` is the key under which the rule's text is frozen. `seen`: it counts without a further request. */
  | ({ type: "rule-read"; session: string; hash: string; body: string; seen?: true } & RuleDue);

export type RoundFact = { thread: string } & (
  | { type: "round-opened"; station: string }
  | { type: "round-moved"; entry: LoggedEntry }
  | { type: "preconditions-started"; attended: boolean }
  | { type: "step-started" }
  | { type: "summary-started"; session: string }
  | { type: "round-stopped" }
  | { type: "round-asked"; questions: string[] }
  /** The round continues at the same step. `reply` answers its questions. */
  | { type: "round-continued"; reply?: string | undefined }
  | { type: "round-ended" }
);

export type BorderFact = { thread: string } & (
  | { type: "crossing-received"; number: number; working: boolean; settles: boolean }
  | { type: "crossing-delivered"; number: number }
  | { type: "border-life-seen"; at: number }
  | { type: "border-missing"; missing: boolean }
  /** `tell`: the other side does not know yet. */
  | { type: "border-closed"; ending: Ending; tell: boolean }
);

export type OwnerFact =
  | { type: "hand-over-asked"; machine: string }
  | { type: "handed-over"; machine: string }
  | { type: "taken-over"; machine: string }
  | { type: "operation-adopted"; catalogue: string }
  /** The session is given the thread so far, and the requests that nobody has read. */
  | { type: "thread-adopted"; thread: string; session: string }
  | { type: "order-settled"; order: string; refusal?: Cause | undefined };

// Three keys are part of the log's format, and so of what machines send each other, under other
// names than the state has: `seat` is the member, `station` the step and `wave` the step's number.

export interface OpenedThread
  extends Pick<
    Thread,
    "id" | "parent" | "depth" | "opener" | "to" | "target" | "session" | "subject" | "refs"
  > {
  seat: { round: number; wave: number; station: string; pass: number } | null;
  border?: Pick<Border, "workspace" | "side"> | undefined;
  job?: Job | undefined;
}

type LoggedEntry = { station: string } & Way;

export function loggedMember(member: Member | undefined): Pick<OpenedThread, "seat"> {
  if (!member) return { seat: null };
  const { round, stepNumber: wave, step: station, pass } = member;
  return { seat: { round, wave, station, pass } };
}

export function memberOf({ seat }: OpenedThread): Member | null {
  return seat && { round: seat.round, stepNumber: seat.wave, step: seat.station, pass: seat.pass };
}

export function roundOpened(thread: string, step: string): Fact {
  return { type: "round-opened", thread, station: step };
}

export function roundMoved(thread: string, { step, ...way }: Entry): Fact {
  return { type: "round-moved", thread, entry: { station: step, ...way } };
}

/** The step that a round has come to with this fact, and how. */
export function entryOf(fact: Extract<Fact, { type: "round-opened" | "round-moved" }>): Entry {
  if (fact.type === "round-opened") return { step: fact.station, by: "start" };
  const { station: step, ...way } = fact.entry;
  return { step, ...way };
}
