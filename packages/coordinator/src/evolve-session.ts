import { addUsage } from "@troupe/core";
import { afterBorderTurn } from "./border/evolve.js";
import { afterRequestBilled } from "./budgets/accounts.js";
import type { SessionFact } from "./events.js";
import { sessionOf } from "./queries.js";
import { hold, newSession, putSession, withOperation, withSession } from "./records.js";
import type { State } from "./state.js";

export function evolveSession(state: State, fact: SessionFact, at: number): State {
  switch (fact.type) {
    case "session-opened": {
      const { session: id, persona, thread } = fact;
      const role = fact.exclusive ? "exclusive" : "shared";
      return putSession(state, newSession({ id, persona, thread, role, inbox: [], since: at }));
    }
    case "session-assigned":
      return hold(
        withSession(state, fact.session, () => ({ thread: fact.thread })),
        fact.session,
        { kind: "assignment" },
      );
    case "session-reminded":
      return hold(state, fact.session, { kind: "reminder" });
    case "session-stopped":
      return withSession(state, fact.session, ({ phase }) => ({
        phase: phase === "running" ? "stopping" : "idle",
        since: at,
        cause: null,
      }));
    case "life-seen":
      return withSession(state, fact.session, () => ({ lastSign: fact.at }));
    case "turn-queued":
      return withSession(state, fact.session, ({ turn }) => ({
        phase: "queued",
        since: at,
        turn: turn + 1,
        outage: null,
        cause: null,
      }));
    case "turn-started": {
      const told = afterBorderTurn(state, sessionOf(state, fact.session).thread);
      return withSession(told, fact.session, ({ inbox, reminded }) => ({
        phase: "running",
        since: at,
        inbox: [],
        replied: false,
        reminded: inbox.length === 0 ? reminded : inbox.every((held) => held.kind === "reminder"),
      }));
    }
    case "model-answered":
      return withSession(
        withOperation(afterRequestBilled(state, fact), {
          usage: addUsage(state.operation.usage, fact.usage),
        }),
        fact.session,
        ({ requests, usage, readings }) => ({
          requests: fact.broken ? requests : requests + 1,
          usage: addUsage(usage, fact.usage),
          readings: readings.map((reading) => ({ ...reading, counts: true })),
        }),
      );
    case "outage-changed":
      return withSession(state, fact.session, () => ({ outage: fact.outage }));
    case "context-compacted":
      return withSession(state, fact.session, () => ({ readings: [] }));
    case "rule-due": {
      const { subject, via, call } = fact;
      return withSession(state, fact.session, ({ rulesDue }) => ({
        rulesDue: withOne(rulesDue, { subject, via, call }),
      }));
    }
    case "rule-read": {
      const { subject, hash } = fact;
      return withSession(state, fact.session, ({ rulesDue, readings }) => ({
        rulesDue: rulesDue.filter((due) => due.subject !== subject),
        readings: withOne(readings, { subject, hash, counts: fact.seen ?? false }),
      }));
    }
    case "turn-ended":
      return withSession(state, fact.session, () => ({ phase: "idle", since: at }));
    case "turn-interrupted":
      return withSession(state, fact.session, () => ({
        phase: "interrupted",
        since: at,
        cause: fact.cause,
      }));
  }
}

/** An operation has one version of each rule, so the subject tells two entries apart. */
function withOne<Entry extends { subject: string }>(entries: Entry[], entry: Entry): Entry[] {
  return entries.some(({ subject }) => subject === entry.subject) ? entries : [...entries, entry];
}
