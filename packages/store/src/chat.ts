import {
  type Effect,
  type Fact,
  isAway,
  type Message,
  type State,
  sessionOf,
  threadOf,
} from "@troupe/coordinator";
import type { Database } from "./database.js";
import { lastRunTable } from "./frozen.js";
import { leaseTable } from "./leases.js";
import type { Event, eventLog } from "./log.js";
import { messageTable } from "./messages.js";
import { missedTable } from "./missed.js";
import { operationTables } from "./operations.js";
import { outboxTable } from "./outbox.js";
import { spendingTables } from "./spending/spending.js";

export interface Change {
  before: State | undefined;
  after: State;
  events: Event<Fact>[];
  effects: Effect[];
}

/** The tables that operations' events add up to. */
export function chatTables(db: Database, log: ReturnType<typeof eventLog>) {
  const operations = operationTables(db);
  const messages = messageTable(db);
  const lastRuns = lastRunTable(db);
  const outbox = outboxTable(db);
  const leases = leaseTable(db);
  const missed = missedTable(db);
  const spending = spendingTables(db);

  function noteIfMissed(state: State, { id, kind, thread }: Message): void {
    const { opener } = threadOf(state, thread);
    if (kind === "request" || opener.kind !== "session") return;
    if (!isAway(state, sessionOf(state, opener.session))) return;
    const { name: persona, session } = opener;
    missed.add({ message: id, persona, operation: state.operation.id, session });
  }

  return {
    operations,
    messages,
    lastRuns,
    outbox,
    leases,
    missed,
    spending,

    /** Appends the events, updates the tables and queues the effects. Call it inside `write`. */
    commit({ before, after, events, effects }: Change): void {
      const newest = events.at(-1);
      if (!newest) return;
      for (const event of events) {
        const { fact, at } = event;
        log.append(event);
        if (fact.type === "message-posted") {
          messages.add({ ...fact.message, at });
          noteIfMissed(after, fact.message);
        }
        if (fact.type === "session-opened") lastRuns.set(fact.persona, fact.declaration);
        if (fact.type === "model-answered" && fact.bill) {
          const { persona } = sessionOf(after, fact.session);
          spending.add({ operation: after.operation.id, persona, ...fact.bill, ...fact.usage }, at);
        }
      }
      const [had, has] = [before, after].map((state) => state && state.operation.lease !== "none");
      if (has && !had) leases.join(after.operation.id);
      if (had && !has) leases.leave(after.operation.id);
      operations.save(before, after, newest.id);
      outbox.set(after.operation.id, effects);
    },
  };
}
