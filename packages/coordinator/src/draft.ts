import type { Ids, Warning } from "@troupe/core";
import type { Channel, Profile, RuleGuard, Settings } from "@troupe/declarations";
import type { Fact } from "./events.js";
import { evolve } from "./evolve.js";
import type { Message, State } from "./state.js";
import type { Wording } from "./wording.js";

/** The declarations that an operation runs on. They never change under it. */
export interface Catalogue {
  hash: string;
  settings: Settings;
  handles: readonly string[];
  persona(handle: string): Profile | undefined;
  channels: readonly Channel[];
  channel(name: string): Channel | undefined;
  /** The guards that bind every persona. */
  guards?: RuleGuard[];
  /** A rule that one of these declarations names. `text` is the key of its frozen body. */
  rule?(subject: string): { hash: string; text: string } | undefined;
}

export interface Context {
  now: number;
  ids: Ids;
  catalogue: Catalogue;
  wording: Wording;
  /** A stored message. They never change, so reading one keeps a decision repeatable. */
  message(id: string): Message;
  /** Whether no other operation holds the working copy or is ahead in the line for it. */
  isWorkingCopyFree(): boolean;
}

/** A decision in the making: the facts so far, and the state they lead to. */
export class Draft {
  readonly facts: Fact[] = [];
  readonly warnings: Warning[] = [];
  /** The thread that this command opened for its caller, who is waiting for the receipt. */
  attended: string | undefined;
  readonly #posted = new Map<string, Message>();
  #state: State | undefined;

  constructor(
    state: State | undefined,
    readonly context: Context,
  ) {
    this.#state = state;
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

  post(fields: Pick<Message, "thread" | "from" | "kind" | "body"> & Partial<Message>): Message {
    const plain = { substituted: false, needsRework: false, composed: false };
    const message = { id: this.context.ids("message"), ...plain, ...fields };
    this.#posted.set(message.id, message);
    this.record({ type: "message-posted", message });
    return message;
  }

  readonly message = (id: string): Message => this.#posted.get(id) ?? this.context.message(id);
}
