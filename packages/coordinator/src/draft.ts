import type { Ids, Warning } from "@troupe/core";
import type { Channel, Profile, Settings } from "@troupe/declarations";
import type { Fact } from "./events.js";
import { evolve } from "./evolve.js";
import type { Message, State } from "./state.js";

/** The declarations that an operation runs on. They never change under it. */
export interface Catalogue {
  hash: string;
  settings: Settings;
  handles: readonly string[];
  persona(handle: string): Profile | undefined;
  channels: readonly Channel[];
  channel(name: string): Channel | undefined;
}

export type Silence =
  { kind: "no-answer" } | { kind: "max-turns"; limit: number } | { kind: "stuck"; reason: string };

/** The messages that the engine writes itself. Models read them, so the composer supplies them. */
export interface Wording {
  substitution(persona: string, why: Silence, lastWords: string): string;
}

export interface Context {
  now: number;
  ids: Ids;
  catalogue: Catalogue;
  wording: Wording;
}

/** A decision in the making: the facts so far, and the state they lead to. */
export class Draft {
  readonly facts: Fact[] = [];
  readonly warnings: Warning[] = [];
  #state: State | undefined;

  constructor(
    state: State | undefined,
    readonly context: Context,
  ) {
    this.#state = state;
  }

  get state(): State {
    if (!this.#state) throw new Error("No operation has been opened");
    return this.#state;
  }

  record(fact: Fact): void {
    this.#state = evolve(this.#state, fact, this.context.now);
    this.facts.push(fact);
  }

  post(fields: Omit<Message, "id" | "substituted"> & { substituted?: boolean }): Message {
    const message = { id: this.context.ids("message"), substituted: false, ...fields };
    this.record({ type: "message-posted", message });
    return message;
  }
}
