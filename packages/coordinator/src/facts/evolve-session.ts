import { addUsage, tokensIn, type Usage } from "@troupe/core";
import { addCosts, type Bill, holdersOf, type Unit } from "../state/accounts.js";
import { sessionOf } from "../state/queries.js";
import type { Account, State } from "../state/state.js";
import { afterBorderTurn } from "./evolve-border.js";
import type { SessionFact } from "./facts.js";
import {
  newSession,
  putInInbox,
  putSession,
  withAccount,
  withOperation,
  withSession,
} from "./updates.js";

export function evolveSession(state: State, fact: SessionFact, at: number): State {
  switch (fact.type) {
    case "session-opened": {
      const { session: id, persona, thread } = fact;
      const role = fact.exclusive ? "exclusive" : "shared";
      return putSession(state, newSession({ id, persona, thread, role, inbox: [], since: at }));
    }
    case "session-assigned":
      return putInInbox(
        withSession(state, fact.session, () => ({ thread: fact.thread })),
        fact.session,
        { kind: "assignment" },
      );
    case "session-reminded":
      return putInInbox(state, fact.session, { kind: "reminder" });
    case "session-steered":
      return withSession(state, fact.session, ({ inbox, steering = [], phase }) => ({
        inbox: [...inbox, { kind: "steering", message: fact.message, wakes: phase !== "idle" }],
        steering: [...steering, fact.message],
      }));
    case "steering-delivered":
      return withSession(state, fact.session, ({ inbox }) => ({
        inbox: inbox.filter(({ kind }) => kind !== "steering"),
      }));
    case "approval-asked":
      return withSession(state, fact.session, () => ({
        approval: { id: fact.approval, ...fact.call },
      }));
    case "approval-decided": {
      const { approved, by, note } = fact;
      return withSession(state, fact.session, ({ approval, inbox }) => ({
        approval: approval && { ...approval, verdict: { approved, by, note } },
        inbox: approval?.open ? inbox : [...inbox, { kind: "verdict" }],
      }));
    }
    case "approval-used":
      return withSession(state, fact.session, () => ({ approval: undefined }));
    case "session-stopped":
      return withSession(state, fact.session, ({ phase }) => ({
        phase: phase === "running" ? "stopping" : "idle",
        since: at,
        cause: null,
      }));
    case "life-seen":
      return withSession(state, fact.session, () => ({ lastSign: fact.at }));
    case "turn-queued":
      return withSession(state, fact.session, ({ turn, outage }) => ({
        phase: "queued",
        since: at,
        turn: turn + 1,
        // The wait that the model's server asked for still applies after a turn has given up on it.
        outage: outage && outage.until > at ? outage : null,
        cause: null,
      }));
    case "turn-started": {
      const told = afterBorderTurn(state, sessionOf(state, fact.session).thread);
      return withSession(told, fact.session, ({ inbox, reminded }) => ({
        phase: "running",
        since: at,
        inbox: [],
        replied: false,
        reminded: inbox.length === 0 ? reminded : inbox.every((item) => item.kind === "reminder"),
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
        readings: withOne(
          // After a renewal the subject may have a different text, and a reading of the old text no longer counts.
          readings.filter((it) => it.subject !== subject || it.hash === hash),
          { subject, hash, counts: fact.seen ?? false },
        ),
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

function afterRequestBilled(
  state: State,
  {
    session,
    usage,
    bill,
    uncounted,
  }: { session: string; usage: Usage; bill?: Bill; uncounted?: Unit[] },
): State {
  const charge = ({ tokens, cost, uncounted: earlier = [] }: Account) => ({
    tokens: tokens + tokensIn(usage),
    cost: addCosts(cost, bill?.cost ?? null),
    ...(uncounted && { uncounted: [...new Set([...earlier, ...uncounted])] }),
  });
  const holders = holdersOf(state, sessionOf(state, session));
  return holders.reduce((next, holder) => withAccount(next, holder, charge), state);
}

/** An operation has one version of each rule at a time, so the subject tells two entries apart. */
function withOne<Entry extends { subject: string }>(entries: Entry[], entry: Entry): Entry[] {
  return entries.some(({ subject }) => subject === entry.subject) ? entries : [...entries, entry];
}
