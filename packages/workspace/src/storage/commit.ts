import type { Event, Provenance } from "@troupe/store";
import type { Storage, Store } from "./storage.js";

/** What a command concerns, such as an operation, a workflow instance or the board, and how it is decided. */
export interface Change<State, Decision extends Decided> {
  /** Whose name the events carry. */
  author: string;
  load(store: Store): State;
  /** May read, but writes nothing. A refusal is thrown. */
  decide(state: State, now: number): Decision;
  /** Where in the log the events go. */
  placeOf(decision: Decision, store: Store): { stream: string } & Pick<Provenance, "previous">;
  /** Updates the tables and the outbox. */
  save(store: Store, made: Made<State, Decision>): void;
}

interface Decided {
  facts: readonly { type: string }[];
}

interface Made<State, Decision extends Decided> {
  before: State;
  decision: Decision;
  events: Event<Decision["facts"][number]>[];
  at: number;
}

/**
 * The one write path: loads the state, decides, and stores the decision in one transaction. Inside `write` or
 * `writeSoon` it joins that transaction, and sees its earlier decisions. A refusal writes nothing, but any
 * other failure may leave partial writes there. To catch such a failure and continue, wrap the call in its
 * own `write`.
 */
export function commit<State, Decision extends Decided>(
  storage: Storage,
  change: Change<State, Decision>,
): Decision {
  // Do a dry run first, so that a refused command creates no database.
  if (!storage.hasDatabase) rehearse(storage, change);
  return storage.join((store) => {
    const { author } = change;
    const before = change.load(store);
    const at = storage.clock.now();
    const decision = change.decide(before, at);
    const { stream, previous } = change.placeOf(decision, store);
    const events = Array.from(decision.facts, (fact) => ({
      id: storage.ids("event"),
      stream,
      author,
      at,
      fact,
    }));
    store.log.append(events, { previous });
    change.save(store, { before, decision, events, at });
    return decision;
  });
}

/** Throws what `commit` would throw now, and stores nothing. */
export function rehearse<State, Decision extends Decided>(
  { store, clock }: Storage,
  change: Change<State, Decision>,
): void {
  store.read(() => change.decide(change.load(store), clock.now()));
}

/** Logs a fact that needs no deciding, and that no table is made from. */
export function commitFact<Fact extends { type: string }>(
  storage: Storage,
  { stream, author, fact }: { stream: string; author: string; fact: Fact },
): void {
  commit(storage, {
    author,
    load() {},
    decide: () => ({ facts: [fact] }),
    placeOf: () => ({ stream }),
    save() {},
  });
}
