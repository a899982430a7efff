import type { Usage } from "@troupe/core";
import type { Budget } from "@troupe/declarations";
import type { WorkFact } from "../facts/facts.js";
import type { Passage } from "../state/border.js";
import type {
  Cause,
  Contract,
  Ending,
  HeldCall,
  OutageWait,
  Party,
  RuleDue,
} from "../state/state.js";

export interface Send {
  type: "send";
  from: Party;
  to: string;
  body: string;
  refs: Record<string, string>;
  /** Another machine, which is to run the chat. */
  machine?: string | undefined;
  /** The branch to cut a worktree from, if the work needs one. */
  base?: string | undefined;
  contract?: Contract | undefined;
  /** The scope of a new operation. `true` gives it a scope of its own. */
  scope?: string | true | undefined;
}

export interface Land {
  type: "land";
  from: Party;
  accept: boolean;
}

export interface FinishJob {
  type: "finish-job";
  thread: string;
  outcome: "passed" | "rework" | "stuck";
  body: string;
}

/** The git results that the host may report. It reports `worktree-requested` if the worktree has disappeared. */
export type ReportedWork = Exclude<
  WorkFact,
  { type: "worktree-resumed" | "worktree-closing" | "landing-allowed" | "branch-discarded" }
>;

export interface Reply {
  type: "reply";
  from: Party;
  /** Default for a session: the thread that it serves. */
  thread?: string;
  body: string;
  /** The id of the newest answer that the writer has seen in the thread, if given. Null: the writer saw none. */
  answers?: string | null | undefined;
  /** The flag it carries, if any. */
  flag?: "escalate" | "needs-rework" | "accept" | "restart";
  /** Another machine, which is to run the chat from here on. */
  machine?: string | undefined;
  /** The id to give the message, if the writer has already been told one. */
  id?: string;
}

export interface Steer {
  type: "steer";
  from: Party;
  thread: string;
  body: string;
  /** Ends the requests and tool calls that are in progress. */
  now?: boolean | undefined;
}

export interface Approve {
  type: "approve";
  from: Party;
  approval: string;
  approved: boolean;
  note?: string | undefined;
}

export interface Resume {
  type: "resume";
  from: Party;
  budget?: Budget;
}

export interface Withdraw {
  type: "withdraw";
  from: Party;
  thread: string;
}

export interface RecordUsage {
  type: "record-usage";
  session: string;
  model: string;
  usage: Usage;
  broken?: boolean;
  /** The cost that an external agent reports, and the units in which its report is incomplete. */
  reported?: { usd: number; uncounted: (keyof Budget)[] } | undefined;
}

export interface EndTurn {
  type: "end-turn";
  session: string;
  turn: number;
  outcome:
    | { kind: "ended" }
    | { kind: "stuck"; reason: string }
    | ({ kind: "interrupted" } & Cause);
  /** The model's last plain text. Finding it reads the transcript, so it is asked for only if needed. */
  lastWords?(): string;
}

export interface PreconditionsRan {
  type: "preconditions-ran";
  thread: string;
  stepNumber: number;
  /** The first precondition that failed. `problem` is a phrase such as "exited with 1". */
  refusal?: { name: string; problem: string; output: string };
}

export interface CheckTime {
  type: "check-time";
  thread: string;
  /** When the thread's session last wrote, or the current time if it is busy or waiting for something. */
  lastSign: number;
}

export interface AskForRules extends Omit<RuleDue, "subject"> {
  type: "ask-for-rules";
  session: string;
  subjects: string[];
}

export type BorderCommand =
  /** A passage whose signature has been checked, from a trusted workspace. */
  | { type: "arrive"; workspace: string; passage: Passage }
  /** `refusal`: why the passage will never be delivered. Either side refused it, or the retries ran out. */
  | { type: "crossed"; thread: string; number: number; refusal?: Cause }
  | { type: "check-border"; thread: string; lastSign: number }
  | { type: "mark-missing"; thread: string; missing: boolean }
  /** The other side takes no further part. `tell`: it does not know yet. */
  | { type: "close-border"; thread: string; ending: Ending; tell: boolean }
  /** Whether waiting for the working copy is a deadlock in which this chain is the youngest. */
  | { type: "line-checked"; deadlock: boolean };

/** What a person may ask of a chat that another machine owns. */
export type Order = Reply | Steer | Approve | Resume | Withdraw;

export type OwnerCommand =
  /** Decided on the machine that takes over, and not on the current owner. */
  | { type: "take-over"; machine: string }
  /** Decided on the new owner's declarations. `refusal`: they do not load. */
  | { type: "adopt"; refusal?: Cause }
  /** The order is acknowledged in the commit that carries it out, so it is carried out only once. */
  | { type: "obey"; order: string; from: Party; command: Order }
  | { type: "refuse-order"; order: string; refusal: Cause };

export type Command =
  | Send
  | Reply
  | Steer
  | Resume
  | Withdraw
  /** Another operation has given up the working copy. */
  | { type: "offer-lease" }
  | Land
  | { type: "discard"; from: Party }
  | FinishJob
  | { type: "report-work"; facts: ReportedWork[] }
  | PreconditionsRan
  | CheckTime
  | { type: "start-turn"; session: string; turn: number }
  | { type: "deliver-steering"; session: string }
  | Approve
  | { type: "ask-approval"; session: string; call: HeldCall }
  | { type: "use-approval"; session: string }
  /** Decided on the declarations as they are now. */
  | { type: "renew"; from: Party }
  | RecordUsage
  | { type: "record-outage"; session: string; outage: OutageWait | null }
  | { type: "record-compaction"; session: string }
  | AskForRules
  | { type: "hand-over-rules"; session: string }
  | BorderCommand
  | OwnerCommand
  | EndTurn;
