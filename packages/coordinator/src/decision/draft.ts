import type { Ids, Warning } from "@troupe/core";
import type { Catalogue } from "../catalogue/catalogue.js";
import { evolve } from "../facts/evolve.js";
import type { Fact } from "../facts/facts.js";
import type { Cause, Message, Session, State } from "../state/state.js";
import type { Wording } from "./wording.js";

export interface Context {
  now: number;
  ids: Ids;
  catalogue: Catalogue;
  wording: Wording;
  /** A stored message. They never change, so reading one keeps a decision repeatable. */
  message(id: string): Message;
  /** Whether no other operation holds the working copy or is ahead in the line for it. */
  isWorkingCopyFree(): boolean;
  /** The reason why a budget shared with other operations blocks the session's requests, if one does. */
  sharedBudgetStop?(session: Session): Cause | undefined;
}

/** A decision while it is being made: the facts so far, and the state they lead to. */
export class Draft {
  readonly facts: Fact[] = [];
  readonly warnings: Warning[] = [];
  /** The thread that this command opened for its caller, who is waiting for the receipt. */
  attended: string | undefined;
  /** The branch that this command's sender would have a worktree cut from. */
  base: string | undefined;
  /** For each composed message, the ids of those whose bodies it holds. */
  readonly quoted = new Map<string, string[]>();
  readonly #posted = new Map<string, Message>();
  #state: State | undefined;

  constructor(
    readonly before: State | undefined,
    readonly context: Context,
  ) {
    this.#state = before;
  }

  get isOpened(): boolean {
    return this.#state !== undefined;
  }

  get state(): State {
    if (!this.#state) throw new Error("No operation has been opened");
    return this.#state;
  }

  record(fact: Fact): void {
    this.#state = evolve(this.#state, fact, this.context.now);
    this.facts.push(fact);
  }

  post(
    fields: Pick<Message, "thread" | "from" | "kind" | "body"> & Partial<Message>,
    quoted: readonly (Message | undefined)[] = [],
  ): Message {
    const plain = { substituted: false, needsRework: false, composed: false };
    const message = { id: this.context.ids("message"), ...plain, ...fields };
    this.#posted.set(message.id, message);
    if (quoted.length > 0)
      this.quoted.set(
        message.id,
        quoted.flatMap((it) => it?.id ?? []),
      );
    this.record({ type: "message-posted", message });
    return message;
  }

  readonly message = (id: string): Message => this.#posted.get(id) ?? this.context.message(id);
}
