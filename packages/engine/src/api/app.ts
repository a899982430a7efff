import type { MessageView, Receipt, ReplyRequest, SendRequest } from "./chat.js";

/** A way to run personas inside the app's own process. */
export interface Runtime {
  /** A persona chooses it with `runtime: app__NAME`. */
  name: string;
  /**
   * Takes one turn. It ends with the answer, or when this returns to wait for what it commissioned.
   * If this throws, the operation is interrupted until somebody resumes it.
   */
  run(turn: Turn): unknown;
}

/** Whom a tool or a runtime is working for. */
export interface SessionContext {
  persona: string;
  /** The thread that the session serves. */
  thread: string;
  session: string;
  /** Aborted when the result is no longer wanted. */
  signal: AbortSignal;
}

/** What a runtime is given, and what it can do. Its actions take place one after another. */
export interface Turn extends SessionContext {
  model: string;
  /** The system prompt. It stays the same for the session's life. */
  prompt: string;
  /** What is new, worded for a model. */
  input: string;
  /** The messages that `input` delivers. A reminder to answer has none. */
  messages: (MessageView & { thread_id: string })[];
  /** Whether this turn was begun before and cut short. `history()` ends with what it had done. */
  resumed: boolean;
  /** The conversation so far, without `input`. */
  history(): { kind: "told" | "wrote" | "called" | "result"; text: string }[];
  /** The tools that the persona has. */
  tools: { name: string; description: string; input_schema: Record<string, unknown> }[];
  /** A call that is refused, is held by a guard or fails gives an error result, which says why. */
  call(tool: string, input: unknown): Promise<{ text: string; is_error: boolean }>;
  /** Answers or escalates, as `nxc reply` would. With `thread` it can continue a commission. */
  reply(request: ReplyRequest): Promise<Receipt>;
  /** Commissions somebody, as `nxc send` would. The answer starts a new turn. */
  send(request: SendRequest): Promise<Receipt>;
}
