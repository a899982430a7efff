import { toolTexts } from "@troupe/composer";
import { NO_USAGE, TroupeError } from "@troupe/core";
import type { Block, ModelResponse } from "@troupe/models";
import type { ToolCall, ToolResult, Turn } from "@troupe/runtime";
import { currentSession } from "../turn/session.js";
import type { TurnWriter } from "../turn/writer.js";

/** Made once: `abort` would otherwise capture a stack at the end of every turn. */
const TURN_OVER = new DOMException("The turn is over.", "AbortError");

/**
 * A turn's actions, one at a time. Each is stored as a model's tool call would be, so that guards, the
 * limit of requests and the transcript treat an app's runtime like any other.
 */
export class Actions {
  /** The turn has answered, was stopped, or may do no more. */
  isOver = false;
  #resolveOver = () => {};
  readonly over = new Promise<void>((resolve) => {
    this.#resolveOver = resolve;
  });
  #controller: AbortController | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #responses = 0;
  #holds = 0;

  constructor(
    readonly writer: TurnWriter,
    readonly turn: Turn,
  ) {
    if (turn.signal.aborted) this.#end();
    else turn.signal.addEventListener("abort", this.#end);
  }

  /** Aborted when the turn is over. Created on first use, since signals are slow to make and to abort. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.isOver) this.#controller.abort(TURN_OVER);
    return this.#controller.signal;
  }

  readonly #end = (): void => {
    this.isOver = true;
    this.#resolveOver();
    this.#controller?.abort(TURN_OVER);
  };

  /** Queues an action. It is refused if a rule is handed over while it waits, since it cannot have heeded that rule. */
  inOrder<T>(action: () => T | Promise<T>): Promise<T> {
    const holds = this.#holds;
    const result = this.#queue.then(() => {
      if (this.isOver) throw refused("turn_over", toolTexts.call.turnOver);
      if (this.#holds !== holds) throw refused("call_held", toolTexts.call.behindHeld);
      return action();
    });
    const endIfDone = () => this.#endIfDone();
    this.#queue = result
      .then(endIfDone, endIfDone)
      // The writer keeps the failure, and the turn ends with it.
      .catch(this.#end);
    return result;
  }

  /** Stores a call, and asks the guards. `finish` stores its result. */
  begin(call: ToolCall) {
    const id = this.writer.ref.storage.ids("event");
    this.turn.transcript.append(this.#response([{ type: "tool_call", id, ...call }]));
    return {
      id,
      held: this.turn.hold(call),
      finish: (result: ToolResult) => this.#finish(id, result),
    };
  }

  /**
   * Like `begin`, for queued work in which the call, its message and its result share a commit. An answer resets the
   * request count, so it is not counted itself, unless a rule is waiting to be counted as read.
   */
  beginPosting(call: ToolCall) {
    const { ref } = this.writer;
    if (currentSession(ref).readings.some(({ counts }) => !counts)) return this.begin(call);
    const id = ref.storage.ids("event");
    const finish = (result: ToolResult) => {
      const response = this.#response([{ type: "tool_call", id, ...call }]);
      const { replied } = currentSession(ref);
      if (replied) this.writer.appendUncounted(response);
      else this.turn.transcript.append(response);
      this.#finish(id, result);
      if (replied) this.writer.end();
    };
    return { held: this.turn.hold(call), finish };
  }

  #finish(call: string, { text, isError }: ToolResult): void {
    if (currentSession(this.writer.ref).rulesDue.length > 0) this.#holds += 1;
    this.turn.transcript.append({ kind: "result", call, text, isError });
  }

  /** Resolves when the actions requested so far have run. Later ones are refused. */
  async close(): Promise<void> {
    await this.#queue;
    this.turn.signal.removeEventListener("abort", this.#end);
    this.#end();
  }

  /** A turn that chose to do nothing has still dealt with its input. */
  markInputSeen(): void {
    if (this.#responses === 0) this.turn.transcript.append(this.#response([]));
  }

  #response(blocks: Block[]): ModelResponse {
    this.#responses += 1;
    const stop = blocks.length > 0 ? "tool_calls" : "finished";
    return { kind: "response", model: this.turn.model, blocks, stop, usage: NO_USAGE };
  }

  #endIfDone(): void {
    if (this.isOver) return;
    if (this.turn.hasReplied() || !this.turn.mayRequest()) this.#end();
  }
}

export const refused = (code: string, msg: string) => new TroupeError("refused", code, msg);
