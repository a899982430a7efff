import type { QueuedEffect } from "@troupe/store";

type AnyEffect = QueuedEffect["effect"];

export type EffectOf<Kind extends AnyEffect["kind"]> = Extract<AnyEffect, { kind: Kind }>;

/** One effect that the host is carrying out. */
export interface Task<Effect> {
  /** For a workflow's effect, the id of its instance. */
  operation: string;
  effect: Effect;
  /** Aborted when the host stops, or the effect leaves the outbox. */
  signal: AbortSignal;
  grace: Grace;
}

/** Lets a task finish a piece of work before a host that is leaving aborts its signal. */
export interface Grace {
  /** Delays the abort signal while the work runs, by at most `graceMs`. */
  during<T>(graceMs: number, work: () => Promise<T>): Promise<T>;
  /** Whether the signal has been aborted, or is being held back. */
  readonly isStopping: boolean;
  /** Whether work was still running when its time was up. */
  readonly hasRunOut: boolean;
}

/** How the host carries out the effects of one kind. */
export interface Handler<Effect> {
  /** Must end with a commit that removes the effect from the outbox. Otherwise the effect runs again. */
  run(task: Task<Effect>): Promise<void>;
  /** When the effect is due. The host stays alive until then, and checks the clock again whenever it is woken. */
  dueAt?(effect: Effect): number;
  /** An effect that is not ready waits, and is asked about again after each change. */
  isReady?(operation: string, effect: Effect): boolean;
  /** Whether none of the operation's effects can be ready, so that the host need not ask about each. */
  isFull?(operation: string): boolean;
  /** `run` begins with `writeSoon`, and is called in time to join the commit that queues the effect. */
  startsInCommit?: true;
  /** `run` goes on after its own commit has taken the effect out of the outbox. */
  outlivesEffect?: true;
  /** While a task of this kind is being stopped, the host starts nothing else. */
  stopsAlone?: true;
}

/** A handler for every kind of effect. */
export type Handlers = { [Kind in AnyEffect["kind"]]: Handler<EffectOf<Kind>> };
