import type { Warning } from "@troupe/core";
import type { Once } from "../calls/once.js";
import type {
  ApprovalView,
  Cause,
  Judgement,
  OperationView,
  SearchHit,
  Status,
  ThreadSummary,
  ThreadView,
  TranscriptLine,
  Work,
} from "./api-views.js";

export type * from "./api-views.js";

/** Giving work, following it and reading the answers. */
export interface ChatApi {
  /** Opens a thread and starts a fresh session, or a channel's round, to answer it. */
  send(request: SendRequest): Promise<Receipt>;
  /** Answers a thread the caller serves, or continues one the caller opened. */
  reply(request: ReplyRequest): Promise<Receipt>;
  /** Gives a person's words to those who work in the thread and below it, with their next request. */
  steer(request: SteerRequest): Promise<Steered>;
  /** Sends and waits. Whoever answers may fail the job, and a time-out or the signal withdraws it. */
  run(request: JobRequest): Promise<JobResult>;
  /** Lets a call run that a guard holds, once and with exactly its input. For a person only. */
  approve(request: ApprovalRequest): Promise<Decided>;
  /** Refuses it. The persona is told so, with the note, and goes on. */
  deny(request: ApprovalRequest): Promise<Decided>;
  /** Resolves when the thread needs its opener. A session may not wait. */
  wait(request: WaitRequest): Promise<WaitResult>;
  /** Continues the interrupted operation that the thread belongs to. */
  resume(request: ResumeRequest): Promise<Resumed>;
  /** Takes a whole operation back, by its root. Resolves when its processes have ended. */
  withdraw(request: { thread: string } & Once): Promise<Withdrawn>;
  /** The messages that hold every word of the text and that the caller may read, best first. */
  search(request: SearchRequest): Promise<SearchResult>;
  /** The open operations; with `all` the ended ones too; with `thread` the one it belongs to. */
  status(options?: StatusOptions): Promise<Status>;
  /** The threads the caller may read, newest first. */
  threads(options?: Pick<StatusOptions, "limit" | "refs">): Promise<{ threads: ThreadSummary[] }>;
  thread(id: string): Promise<ThreadView>;
  /** A session's conversation. With `follow`, it goes on until the session has nothing to do. */
  transcript(session: string, options?: TranscriptOptions): AsyncIterable<TranscriptLine>;
}

export interface TranscriptOptions {
  follow?: boolean;
  signal?: AbortSignal;
  /** Gives what the session was told without the framing that is meant for its model. */
  plain?: boolean;
}

/** For an app that acts for many people, over a network that may fail. */
export interface OnBehalf extends Once {
  /** The person's name, for the record. Default: `NXC_ACTOR`, or the account's. */
  actor?: string;
}

export interface ApprovalRequest extends OnBehalf {
  approval: string;
  note?: string;
}

export interface Decided {
  approval: string;
  /** The operation's root. */
  thread_id: string;
  approved: boolean;
  warnings: Warning[];
}

export interface SendRequest extends OnBehalf {
  /**
   * Personas read only operations of their own scope. What an app opens has one to itself by default.
   * Null is the scope that the commands share.
   */
  scope?: string | null;
  to: string;
  body: string;
  refs?: Record<string, string>;
  /** Images and PDFs for the model to see. They stay on this machine, and a session cannot send any. */
  attachments?: { name: string; data: Uint8Array }[];
  /** The id or name of the machine that is to run it. Default: the persona's, or else this one. */
  machine?: string;
  /** @internal The caller means to wait, so a session is refused before anything is stored. */
  willWait?: boolean;
}

export interface ReplyRequest extends OnBehalf {
  /** A session may leave it out while only one conversation is open for it. */
  thread?: string;
  body: string;
  /**
   * The id of the question or answer that this replies to, or null if none had come. The reply is refused
   * as `question_changed` if the thread has moved on from there.
   */
  answers?: string | null;
  escalate?: boolean;
  /** Sends the work back, at a step that has a way back. */
  needsRework?: boolean;
  /** Lets a round go on that has run out of passes, or has an unanswered step. */
  accept?: boolean;
  /** Starts a new round, where the reply would go to the member who asked a question. */
  restart?: boolean;
  /** Moves the chat to this machine, where it goes on in a fresh session. */
  machine?: string;
  /** @internal */
  willWait?: boolean;
}

export interface SteerRequest extends OnBehalf {
  thread: string;
  body: string;
  /** First ends the requests and tool calls that are in progress. */
  now?: boolean;
}

export interface Steered {
  thread_id: string;
  /** The sessions that get the message now. Later steps get it too. Null if another machine runs the chat. */
  sessions: { session: string; persona: string }[] | null;
  warnings: Warning[];
}

export interface JobRequest
  extends Omit<SendRequest, "machine" | "willWait">,
    Pick<WaitRequest, "timeoutMs" | "onProgress"> {
  /** Replaces the operation's declared budget in that unit. */
  budget?: { tokens?: number; usd?: number };
  /** A JSON Schema that the answer must fit. */
  schema?: Record<string, unknown>;
  /** Withdraws the work. The promise then resolves, with the outcome `withdrawn`. */
  signal?: AbortSignal;
}

export interface JobResult extends WaitResult {
  /** With a schema, the parsed answer. Where several members answer, an object with each member's answer. */
  value: unknown;
}

export interface Receipt {
  thread_id: string;
  message_id: string;
  /** Who gets the message. */
  to: string;
  target: ThreadSummary["target"];
  session: string | null;
  warnings: Warning[];
}

export interface WaitRequest {
  thread: string;
  timeoutMs?: number;
  /** Stops the waiting, not the work. The promise rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called whenever the operation changes, with what its sessions did since the last call. */
  onProgress?(progress: { operation: OperationView; lines: TranscriptLine[] }): void;
}

export interface WaitResult extends Omit<Receipt, "message_id">, Judgement, Work {
  /** The answer's id, if there is one. */
  message_id: string | null;
  outcome:
    | "answered"
    | "escalated"
    | "needs_approval"
    | "interrupted"
    | "withdrawn"
    | "rejected"
    | "canceled"
    | "timeout";
  answer: string | null;
  /** With an escalation: whether a round has stopped, so that a reply may `accept`. */
  acceptable?: boolean;
  /** With `needs_approval`: the calls that wait. */
  approvals?: ApprovalView[];
  /** Why the operation is interrupted, or the thread was turned away. */
  cause?: Cause;
}

export interface ResumeRequest extends Once {
  thread: string;
  /** Puts the operation on the declarations as they are now, whether or not it is interrupted. */
  renew?: boolean;
  /** New totals for the budgets that were reached. */
  budget?: { tokens?: number; usd?: number };
}

export interface Resumed {
  thread_id: string;
  sessions: string[];
  warnings: Warning[];
}

export interface Withdrawn {
  thread_id: string;
  /** The sessions that were stopped. */
  sessions: string[];
  /** The first 1,000 files that git reports as changed or new, and their number. Null outside a repository. */
  uncommitted: string[] | null;
  uncommitted_total: number | null;
  /** The branch that keeps the work of an operation with a worktree. */
  branch: string | null;
  warnings: Warning[];
}

export interface SearchRequest {
  /** Words, or their beginnings. */
  text: string;
  /** Default: 20. */
  limit?: number;
}

export interface SearchResult {
  hits: SearchHit[];
  /** How many there are without the limit. */
  total: number;
}

export interface StatusOptions {
  all?: boolean;
  thread?: string;
  /** Only the newest so many. They still come oldest first. */
  limit?: number;
  /** Only those opened before this thread's operation: with `limit`, the next page. */
  before?: string;
  /** Only the operations that were opened with all of these refs. For a person only. */
  refs?: Record<string, string>;
}
