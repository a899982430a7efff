import {
  cannotBeWoken,
  type Decision,
  type Effect,
  type Fact,
  type Message,
  type State,
  sessionOf,
  threadOf,
} from "@troupe/coordinator";
import type { boardTables } from "./board/items.js";
import type { Event } from "./log/log.js";
import type { Messages } from "./log/messages.js";
import type { outboxTable } from "./log/outbox.js";
import type { syncTables } from "./machines/tables.js";
import type { leaseTable } from "./operations/leases.js";
import type { Operations } from "./operations/operations.js";
import { inScope, type lastRunTable, type missedTable } from "./operations/personas.js";
import type { refTable } from "./operations/refs.js";
import type { spendingTables } from "./spending/spending.js";

/** One decision about an operation, whose events are in the log. */
export interface OperationChange extends Pick<Decision, "effects" | "quoted"> {
  before: State | undefined;
  after: State;
  events: readonly Event<Fact>[];
  /** All the effects that `after` waits for. They are asked for only when the operation changes machines or declarations. */
  allEffects(): Effect[];
}

export interface OperationTables {
  operations: Operations;
  messages: Messages;
  outbox: ReturnType<typeof outboxTable>;
  leases: ReturnType<typeof leaseTable>;
  lastRuns: ReturnType<typeof lastRunTable>;
  missed: ReturnType<typeof missedTable>;
  refs: ReturnType<typeof refTable>;
  spending: ReturnType<typeof spendingTables>;
  sync: ReturnType<typeof syncTables>;
  board: Pick<ReturnType<typeof boardTables>["board"], "linkThread">;
  transcripts: { noteSent(session: string, message: string): void };
}

/** Brings the tables up to date with a decision, and queues its effects. Call it inside `write`. */
export function saveOperation(tables: OperationTables, change: OperationChange): void {
  const { operations, outbox, leases, sync } = tables;
  const { before, after, events } = change;
  const newest = events.at(-1);
  if (!newest) return;
  const { id, owner } = after.operation;
  for (const event of events) project(tables, change, event);
  operations.save(before, after, newest.id);

  const had = before !== undefined && before.operation.lease !== "none";
  const has = after.operation.lease !== "none";
  if (has && !had) leases.join(id);
  if (had && !has) leases.leave(id);

  const { away, untrusted, paused } = sync.placements.of(id);
  // An untrusted chat runs nothing, except that an arriving one keeps its `adopt` effect, which rejects it.
  if (away || paused || (untrusted && !owner.arriving)) outbox.set(id, []);
  else if (untrusted)
    outbox.set(
      id,
      change.allEffects().filter(({ kind }) => kind === "adopt"),
    );
  else if (
    owner.arriving ||
    before?.operation.owner.arriving ||
    (before && before.operation.renewals !== after.operation.renewals)
  )
    outbox.set(id, change.allEffects());
  else outbox.change(id, change.effects);
}

function project(
  tables: OperationTables,
  change: OperationChange,
  { fact, at }: Event<Fact>,
): void {
  const { messages, transcripts, lastRuns, spending, board, sync } = tables;
  const operation = change.after.operation.id;
  switch (fact.type) {
    case "thread-opened":
      board.linkThread(fact.thread, at);
      if (fact.thread.id === operation) tables.refs.add(operation, fact.thread.refs);
      break;
    case "message-posted": {
      const { id, from } = fact.message;
      messages.add(fact.message, at, change.quoted.get(id));
      if (from.kind === "session") transcripts.noteSent(from.session, id);
      noteIfMissed(tables, change.after, fact.message);
      break;
    }
    case "session-opened":
      lastRuns.set(fact.persona, fact.declaration);
      break;
    case "model-answered": {
      const { persona } = sessionOf(change.after, fact.session);
      if (fact.bill) spending.add({ operation, persona, ...fact.bill, ...fact.usage }, at);
      break;
    }
    case "order-settled":
      sync.orders.settle(fact.order, operation, fact.refusal);
      break;
    case "handed-over":
    case "taken-over":
      sync.placements.put(operation, { away: fact.machine !== sync.binding.get()?.machine });
      break;
  }
}

function noteIfMissed(
  { missed }: OperationTables,
  state: State,
  { id, kind, thread }: Message,
): void {
  const { opener } = threadOf(state, thread);
  if (kind === "request" || kind === "steering" || opener.kind !== "session") return;
  if (!cannotBeWoken(state, sessionOf(state, opener.session))) return;
  const { name: persona, session } = opener;
  const { id: operation, scope } = state.operation;
  missed.add({ message: id, persona: inScope(persona, scope), operation, session });
}
