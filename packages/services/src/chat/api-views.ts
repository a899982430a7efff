// What a reader is shown of operations, threads and transcripts.

import type { Usage, Warning } from "@troupe/core";

/** A call that waits for a person. */
export interface ApprovalView {
  approval: string;
  thread_id: string;
  persona: string;
  tool: string;
  input: unknown;
  since: string;
}

/** Whether an operation's work passed. An operation can be answered and still have failed. */
export interface Judgement {
  /** Null while the root is not answered. `accepted`: it went on only because a person accepted. */
  result: "succeeded" | "accepted" | "failed" | null;
  /** Why it has failed, or what was accepted. */
  reasons: Reason[];
}

export interface Reason {
  /** `step_unanswered`, `needs_rework`, `check_failed` or `not_landed`. Later releases may add codes. */
  code: string;
  /** The step's id, or else the name of the member or persona. */
  step: string;
  /** The thread that did not pass. */
  thread: string;
  msg: string;
}

/** What an operation has made and checked. */
export interface Work {
  /** Null unless it has worked in a worktree. */
  change: ChangeView | null;
  /** Each run of a `run` step, oldest first, those before a landing included. */
  checks: CheckView[];
  usage: Usage;
}

export interface ChangeView {
  branch: string;
  base: string;
  /** Null once it has been removed. */
  worktree: string | null;
  /** The branch's newest commit. */
  commit: string;
  /** The commit on the base, if all of the change has landed. */
  landed: string | null;
  /** Whether the branch is still there. One that has landed, holds nothing or was discarded is not. */
  has_branch: boolean;
  /** The address of its pull request. */
  pull_request: string | null;
  /** From the repository's top. The first 1,000. */
  files: { path: string; added: number; removed: number }[];
}

export interface CheckView {
  step: string;
  /** How often the operation had run this step, this time included. */
  pass: number;
  /** Null if it was killed. */
  exit_code: number | null;
  /** The file with its output, which `checkLog` reads. Of a very long one it has the start and the end. */
  log: string;
}

export interface Cause {
  code: string;
  msg: string;
}

export interface MachineRef {
  id: string;
  name: string;
}

/** Given only in a workspace that syncs with other machines, or has done. */
export interface Whereabouts {
  /** The machine that runs the chat. */
  machine?: MachineRef & { here: boolean };
  /** A machine that was not trusted wrote some of the chat, so no session here reads or runs it. */
  untrusted?: boolean;
}

export interface SearchHit extends Whereabouts {
  message_id: string;
  thread_id: string;
  root: string;
  from: string;
  /** Whom the thread was opened to. */
  to: string;
  target: ThreadSummary["target"];
  kind: MessageView["kind"];
  at: string;
  excerpt: string;
}

export interface Status {
  host: { pid: number } | null;
  operations: OperationView[];
  /** In a workspace that syncs: what keeps this machine from agreeing with the others. */
  warnings?: Warning[];
}

export interface OperationView extends Whereabouts, Judgement, Work {
  root: string;
  open: boolean;
  needs_decision: boolean;
  /** The calls that wait for a person, each of which makes it need a decision. Empty for a session. */
  approvals: ApprovalView[];
  interrupted: boolean;
  cause: Cause | null;
  holds_working_tree: boolean;
  /** The variables that differ from the operation's original environment, which was lost when its host died. */
  environment_differs: string[];
  /** While it waits for the working copy: the operation that has it, and its own place, from 1. */
  working_tree_queue: { holder: string; place: number } | null;
  opened_at: string;
  /** Null before the first request, and if a model that it asked has no price. */
  cost_usd: number | null;
  /** It stands still until a person answers, resumes or withdraws it. */
  needs_person: boolean;
  /** What the reader can do with the whole operation. Empty for a session. */
  actions: OperationAction[];
  /** In the order they were opened, so a parent comes before its children. */
  threads: ThreadStatus[];
}

export type OperationAction =
  /** `accept` is needed if a step has not passed. */
  | { kind: "land"; accept: boolean }
  | { kind: "discard" }
  /** `needs`: a fix for the `cause`, a model key, a higher budget, or only a person's consent. */
  | { kind: "resume"; needs: "a_fix" | "credentials" | "a_budget" | "consent" }
  | { kind: "steer" }
  | { kind: "withdraw" };

/** Pass `answers` on to `reply`, so that it answers what its writer was looking at. */
export type ThreadAction = {
  answers: string | null;
} /** In a thread to a channel, a reply starts a new round, unless a member waits for it. */ & (
  | { kind: "reply"; new_round: boolean }
  /** A reply with `accept`, which lets a round go on that has stopped. */
  | { kind: "accept" }
  /** A reply with `restart`, which starts a new round although a member waits. */
  | { kind: "restart" }
);

export interface ThreadSummary extends Whereabouts {
  thread_id: string;
  root: string;
  parent: string | null;
  depth: number;
  opener: string;
  to: string;
  /** `command`: a step that needs no model, and `to` is then `run` or `land`. */
  target: "persona" | "channel" | "command";
  session: string | null;
  state: "open" | "answered" | "stale" | "withdrawn";
  escalated: boolean;
  substituted: boolean;
  needs_rework: boolean;
  /** For a root, its operation's result. Null for any other thread. */
  result: Judgement["result"];
  /** For a member's thread, its round. The step and pass only if the channel declares steps. */
  round: number | null;
  step: string | null;
  pass: number | null;
  /** For a thread that two workspaces share: the other one, and how far the commission has come. */
  border: {
    workspace: string;
    /** `missing`: the other workspace has left its folder, and is being waited for. */
    state:
      | "submitted"
      | "working"
      | "input-required"
      | "missing"
      | "completed"
      | "rejected"
      | "canceled";
  } | null;
  /** The first line of the request, shortened. */
  subject: string;
  refs: Record<string, string>;
  opened_at: string;
}

export interface ThreadStatus extends ThreadSummary {
  activity: Activity;
  /** When the thread's present activity began. */
  since: string;
  /** What the reader can do in a thread that a person opened. Empty for a session. */
  actions: ThreadAction[];
}

/** What is happening in a thread right now. */
export type Activity =
  | { kind: "working" }
  | { kind: "queued"; for: "a_slot" | "a_host" | "a_machine" | "credentials" }
  /** The host lacks what `needs` names, such as `tool app__refund` or `runtime app__local`. */
  | { kind: "queued"; for: "an_app"; needs: string[] }
  /** `behind` is the thread of the same operation whose exclusive persona is taking its turn. */
  | { kind: "queued"; for: "the_working_copy"; behind?: string }
  /** Its worktree is being made, set up or committed. */
  | { kind: "preparing" }
  /** The channel's preconditions are running. */
  | { kind: "checking" }
  /** The model's server is limiting requests, overloaded or out of reach. `until` is the next try. */
  | { kind: "outage"; cause: Cause; until: string }
  /** It is waiting for the other workspace's next message. */
  | { kind: "across_border" }
  | { kind: "stopping" }
  /** For the answers in these threads, which it opened. */
  | { kind: "waiting"; on: string[] }
  | { kind: "needs_decision"; question: string; acceptable: boolean; out_of_passes?: OutOfPasses }
  | { kind: "needs_approval" }
  | { kind: "interrupted"; cause: Cause }
  | { kind: "done" };

/** A step that still asks for rework but has used up its passes. It may be a step of a nested channel. */
export interface OutOfPasses {
  channel: string;
  step: string;
  max_passes: number;
}

export interface ThreadView extends ThreadSummary {
  reasons: Reason[];
  messages: MessageView[];
  /** In a workspace that syncs. */
  orders?: OrderView[];
}

/** A command for a chat on another machine, which that machine has refused or not yet carried out. */
export interface OrderView {
  id: string;
  kind: "reply" | "steer" | "approve" | "resume" | "withdraw";
  from: string;
  body: string | null;
  at: string;
  machine: MachineRef;
  untrusted: boolean;
  refusal: Cause | null;
}

export interface MessageView {
  id: string;
  from: string;
  kind: "request" | "answer" | "escalation" | "steering";
  body: string;
  at: string;
  /** The engine wrote it in the persona's place. */
  substituted: boolean;
  /** In a workspace that syncs: where it was written, and whether that machine was trusted then. */
  machine?: MachineRef;
  untrusted?: boolean;
  /** It was written while another machine had taken the chat over, and decides nothing. */
  overruled?: boolean;
}

/** A rule in a tool's result: a guard held the call, or the persona asked to read it. */
export interface RuleHandedOver {
  subject: string;
  hash: string;
  via: "held" | "menu";
}

export type TranscriptLine = { session: string; persona: string; at: string } & (
  | { kind: "input" | "text" | "thinking"; text: string }
  | { kind: "tool_call"; id: string; tool: string; input: Record<string, unknown> }
  | { kind: "tool_result"; id: string; text: string; is_error: boolean; rules: RuleHandedOver[] }
  /** From here on the model sees `text` in the place of all before. */
  | { kind: "compaction"; text: string }
  /** A request of which nothing was used. The line after it says what it cost. */
  | { kind: "discarded"; reason: "broken_stream" | "no_summary" }
  /** `estimated`: the server sent no counts, so these are reckoned from the length of the text. */
  | { kind: "usage"; model: string; usage: Usage; estimated?: true }
);
