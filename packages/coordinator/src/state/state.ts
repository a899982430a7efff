import type { Usage } from "@troupe/core";
import type { Budget, Job } from "@troupe/declarations";
import type { RecordMap } from "./record-map.js";
import type { Check, WorktreeState } from "./worktree.js";

/**
 * Everything the coordinator knows about one operation. It holds no message bodies, so it does not
 * grow as a conversation goes on. Its records are stored as JSON and replaced, never changed.
 */
export interface State {
  operation: Operation;
  threads: RecordMap<Thread>;
  sessions: RecordMap<Session>;
}

export interface Operation {
  /** The id of its root thread. */
  id: string;
  /** The hash of the declarations and settings it runs on. */
  catalogue: string;
  open: boolean;
  openedAt: number;
  usage: Usage;
  account?: Account;
  /** Its claim on the working copy. */
  lease: "none" | "wanted" | "held";
  /** Whether its wait for the working copy has been checked for a deadlock between chains. */
  lineChecked: boolean;
  chain: Chain;
  owner: Owner;
  worktree?: WorktreeState;
  /** The threads that did not pass, but that a person accepted so that the work could land. */
  accepted?: string[];
  contract?: Contract;
  /** Its sessions can read only operations of the same scope. All operations without a scope count as one scope. */
  scope?: string;
  /** How often a person has put it on newer declarations. */
  renewals?: number;
}

/** What `nxc run` asks of an operation. With one, whoever answers the root says whether it has failed. */
export interface Contract {
  budget?: Budget | undefined;
  /** The JSON Schema that those answers must fit, as text. */
  schema?: string | undefined;
}

/** Which machine decides for an operation. */
export interface Owner {
  /** Null: the machine on which the operation was opened. */
  machine: string | null;
  /** How often the operation has been taken over without its owner being asked. */
  epoch: number;
  /** It goes to this machine as soon as its sessions here have ended. */
  leavingFor: string | null;
  /** Whether the new owner has yet to adopt the operation on its own declarations. */
  arriving: boolean;
}

/** The commissions that descend from one person's message, across workspaces. */
export interface Chain {
  id: string;
  startedAt: number;
}

/** What an operation, a round or a session has spent. Absent until it has spent something or had a limit raised. */
export interface Account {
  tokens: number;
  /** In billionths of a dollar, so that sums are exact. Null once a model had no price. */
  cost: number | null;
  /** The units in which an agent has not reported all that it spent. */
  uncounted?: (keyof Budget)[];
  /** The limits that a person has put in the place of the declared ones. */
  raised: Budget;
}

export type Party =
  /** With `via`, a schedule or a person's own agent wrote the message. A person still answers any question. */
  | { kind: "person"; name: string; via?: "schedule" | "agent" }
  | { kind: "session"; session: string; name: string }
  /** A persona of another workspace, as `owner/repo/handle`. */
  | { kind: "foreign"; name: string }
  /** The engine itself: it answers for a step that needs no model, and for one that could not start. */
  | { kind: "engine"; name: string }
  /** The rounds in a channel's thread, which write to the members and answer the opener. */
  | { kind: "round"; thread: string; name: string };

export interface Thread {
  id: string;
  parent: string | null;
  depth: number;
  opener: Party;
  to: string;
  target: "persona" | "channel" | "command";
  /** What the host does to answer a command's thread, and the checks that this has run. */
  job?: Job;
  checks?: Check[];
  /** The session that serves a persona's thread. */
  session: string | null;
  /** Its place in a round, if a round opened it. */
  member: Member | null;
  border: Border | null;
  subject: string;
  refs: Record<string, string>;
  openedAt: number;
  state: "open" | "answered" | "stale" | "withdrawn";
  since: number;
  /** These four describe the newest answer, and are cleared when the opener writes again. */
  answer: string | null;
  escalated: boolean;
  substituted: boolean;
  needsRework: boolean;
  /** Whether any answer in it has asked for rework. Each later one is then a verdict too. */
  hadVerdict?: true;
  /** Why it was closed before anybody worked on it. */
  rejection: Cause | null;
  /** The newest round of a channel's thread, and the requests that nobody has taken up yet. */
  round: Round | null;
  unread: string[];
  /** The messages with which a person has steered the work in it. */
  steering?: string[];
}

export interface Round {
  number: number;
  /**
   * `pending`: its next step waits for the working copy. `checking`: the preconditions are running.
   * `asking`: a member has escalated, and gets the opener's reply. `stopped`: it ran out of passes or
   * a step is unanswered, and its opener may accept.
   */
  phase: "pending" | "checking" | "running" | "summarizing" | "asking" | "stopped" | "over";
  /** Counts the steps entered in this thread, across its rounds. Threads opened together share one. */
  stepNumber: number;
  entry: Entry;
  /** The messages that asked for this round, and for those before it. */
  requests: string[];
  earlier: string[];
  /** Whether the sender is still waiting in `send`, and so can be told that a precondition refused. */
  attended: boolean;
  account?: Account;
  /** What members have asked, in this round and in those before it. */
  questions?: Question[];
  /** The steps of this round that its opener has let pass. */
  accepted?: { stepNumber: number; by: "person" | "persona" }[];
}

/** The ids of the escalations that stopped a round together, and of the opener's reply. */
export interface Question {
  asked: string[];
  reply: string | undefined;
}

/** How a round came to the step it is at. */
export type Entry = { step: string } & Way;

export type Way =
  { by: "start" | "next" | "rework" } | { by: "accept"; words: string; person?: true | undefined };

/** A member thread's position in the rounds of its channel. */
export interface Member {
  round: number;
  stepNumber: number;
  step: string;
  /** How often the round has entered that step, this time included. */
  pass: number;
}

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
  /** Whether the other workspace has left its folder, and is being waited for. */
  missing?: boolean;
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

export interface Session {
  id: string;
  persona: string;
  /** The thread it serves. */
  thread: string;
  /** `summary` is a channel's one model call over its answers, and has no persona's declaration. */
  role: "shared" | "exclusive" | "summary";
  phase: "idle" | "queued" | "running" | "stopping" | "interrupted";
  /** When its phase began, and the newest sign of life that a time-out check has recorded. */
  since: number;
  lastSign: number;
  /** How many turns it has been queued for. */
  turn: number;
  /** What has arrived for it and has not been delivered yet. */
  inbox: InboxItem[];
  /** The steering messages that it has been given, delivered or not. */
  steering?: string[];
  /** Whether it has answered in its newest turn. */
  replied: boolean;
  /** Whether its newest input was a reminder and nothing else. */
  reminded: boolean;
  /** Model requests since its last answer. */
  requests: number;
  usage: Usage;
  account?: Account;
  /** The turn during which a budget was last raised. The old limit may have cut that turn short. */
  raisedInTurn?: number;
  cause: Cause | null;
  /** The outage that its turn is waiting out, or gave up on, if any. */
  outage?: OutageWait | null;
  /** The call that a guard holds for a person, until the verdict on it has been used. */
  approval?: Approval | undefined;
  /** Rules that it asked for, or that a guard requires, and that are not in its transcript yet. */
  rulesDue: RuleDue[];
  /** Rules in its transcript. A reading counts once the model has responded with the rule in its context. */
  readings: { subject: string; hash: string; counts: boolean }[];
}

export interface HeldCall {
  tool: string;
  /** As JSON. */
  input: string;
  /** The call's id in the transcript, if the runtime leaves the call without a result in order to run it later. */
  open?: string | undefined;
}

export interface Approval extends HeldCall {
  id: string;
  verdict?: { approved: boolean; by: string; note?: string | undefined };
}

export interface OutageWait {
  cause: Cause;
  /** When the model is next tried. */
  until: number;
  /** A digest of the server and the key that have to wait. Release 0.1 recorded none. */
  account?: string | undefined;
}

export interface RuleDue {
  subject: string;
  via: "held" | "menu";
  /** The call that was held, in brief. */
  call?: string | undefined;
}

export type MessageKind = "request" | "answer" | "escalation" | "steering";

export type InboxItem =
  | { kind: Exclude<MessageKind, "steering">; thread: string; message: string }
  /** `wakes` is false if the session was idle, so that steering does not wake it while it waits for commissions. */
  | { kind: "steering"; message: string; wakes: boolean }
  /** `assignment`: the session now serves another thread. `answers`: a round's answers are ready to summarize. */
  | { kind: "reminder" | "assignment" | "answers" }
  /** A person has decided on a call that the session has to make again. */
  | { kind: "verdict" }
  /** What was said in its thread before the chat came to this machine. */
  | { kind: "history" };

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
  needsRework: boolean;
  /** The engine put it together from other messages, each framed. */
  composed: boolean;
}
