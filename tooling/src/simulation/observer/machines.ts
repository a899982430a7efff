import { isDeepStrictEqual } from "node:util";
import type { History } from "./history.js";
import { NONE, notesIn, type Watcher } from "./invariant.js";

/** What machines that trust each other must come to agree on, as rows in a fixed order. */
const SHARED = {
  operations: "SELECT id, record FROM operations ORDER BY id",
  threads: "SELECT id, record FROM threads ORDER BY id",
  sessions: "SELECT id, record FROM sessions ORDER BY id",
  messages:
    "SELECT id, json_array(thread, kind, at) AS record FROM messages WHERE NOT overruled ORDER BY id",
  orders: "SELECT id, json_array(settled, refusal) AS record FROM orders ORDER BY id",
  items: "SELECT id, record FROM items ORDER BY id",
  memories: "SELECT key AS id, record FROM memories ORDER BY key",
};

/**
 * The process that learns of a take-over may crash before telling the host, and the next command can be minutes away.
 */
const STOPS_WITHIN_MS = 10 * 60_000;

type Row = { id: string; record: string };

/** Once all has been exchanged, machines that trust each other hold the same, and none reports a problem. */
export const converges: Watcher = ({ history, peers }) => ({
  *exchanged() {
    for (const { msg } of history.rows<{ msg: string }>("SELECT msg FROM sync_problems")) yield msg;
    const other = peers().find(({ isTrusted }) => isTrusted);
    if (!other || !history.isTrusted) return;
    for (const [table, sql] of Object.entries(SHARED)) {
      const [here, there] = [history.rows<Row>(sql), other.rows<Row>(sql)];
      if (here.length !== there.length)
        yield `${table} has ${here.length} rows on ${history.name}, and ${there.length} on ${other.name}`;
      for (const [index, { id, record }] of here.entries()) {
        const theirs = there[index]?.record ?? "null";
        if (record !== theirs && !isDeepStrictEqual(JSON.parse(record), JSON.parse(theirs)))
          yield `${id} is ${record} on ${history.name}, and ${theirs} on ${other.name}`;
      }
    }
  },
});

/**
 * What was acknowledged here reaches each machine that trusts this one. A message is stored there once, unless a
 * take-over has overruled it or its order was refused, and an item's note is on the item.
 */
export const reachesAll: Watcher = ({ history, peers, cases }) => {
  const notes: string[] = [];

  function fateOf(note: string, there: History): string {
    const count = (from: string) => there.rows(`SELECT 1 FROM ${from}`, note).length;
    const stored = count("messages WHERE body = ? AND NOT overruled");
    if (stored > 0) return stored === 1 ? "stored" : `stored ${stored} times`;
    if (count("items WHERE instr(record, json_quote(?))") > 0) return "stored";
    // A memory may since have been replaced, which `converges` covers.
    if (count("events WHERE stream = 'memory' AND instr(fact, json_quote(?))") > 0) return "stored";
    if (count("orders WHERE given ->> '$.command.body' = ? AND refusal IS NOT NULL") > 0)
      return "refused";
    if (count("orders WHERE given ->> '$.command.body' = ?") > 0) return "left in an order";
    return there.overruled.has(note) ? "overruled" : "missing";
  }

  return {
    acknowledged(note) {
      notes.push(note);
      return NONE;
    },
    *exchanged() {
      for (const there of history.isTrusted ? [history, ...peers()] : []) {
        // An untrusted machine is skipped: it applies its own take-overs, which the others do not.
        if (!there.isTrusted) continue;
        for (const note of notes) {
          const fate = fateOf(note, there);
          // What an untrusted machine did with an order counts once the machine is trusted, and this check runs again
          // then.
          if (fate === "left in an order" && peers().some(({ isTrusted }) => !isTrusted)) continue;
          if (["stored", "refused", "overruled"].includes(fate)) cases.add(`message ${fate}`);
          else yield `${note} was acknowledged on ${history.name}, and is ${fate} on ${there.name}`;
        }
      }
    },
  };
};

/**
 * Only a chat's machine decides anything in it, and two machines run it at once only after a take-over. The
 * loser stops once it has heard of that, and asks the model nothing more.
 */
export const oneMachine: Watcher = ({ history, peers, runningSessions, cases, now }) => {
  const takenOver = (id: string) =>
    [history, ...peers()].some(({ takenOver }) => takenOver.has(id));
  const heardAt = new Map<string, number>();

  return {
    *logged({ operation, fact, owner }) {
      if (owner !== history.machine)
        yield `${history.name} wrote ${fact.type} in ${operation}, which is not its own`;
    },
    committed() {
      for (const session of runningSessions()) {
        if (!heardAt.has(session) && !history.runsHere(history.session(session).operation))
          heardAt.set(session, now());
      }
      return NONE;
    },
    *turnEnded(session) {
      const ms = now() - (heardAt.get(session) ?? now());
      if (heardAt.delete(session)) cases.add("turn stopped by a take-over");
      if (ms > STOPS_WITHIN_MS)
        yield `${session} ran on for ${ms} ms after ${history.name} had given its chat up`;
    },
    *turnBegan(session) {
      const { operation } = history.session(session);
      heardAt.delete(session);
      for (const other of peers()) {
        if (!runningSessions(other.name).some((it) => other.session(it).operation === operation))
          continue;
        if (takenOver(operation)) cases.add("chat runs twice after a take-over");
        else yield `${operation} runs on both ${history.name} and ${other.name}`;
      }
    },
    *modelAsked(session) {
      const { operation } = history.session(session);
      if (!history.runsHere(operation))
        yield `${session} asked the model on ${history.name}, which has given ${operation} up`;
    },
  };
};

/**
 * What a machine published before it was trusted is given to no model elsewhere, then or later. Its edits stay
 * off the board and out of the memories until it is trusted.
 */
export const strangersWait: Watcher = ({ history, strangersNotes, peers, cases }) => ({
  *modelAsked(session, conversation) {
    if (history.wasStranger) return;
    for (const note of notesIn(conversation ?? ""))
      if (strangersNotes.has(note)) yield `${session} was given ${note}, from an untrusted machine`;
  },
  *turnBegan(session) {
    const { operation } = history.session(session);
    const [request] = history.thread(operation).messages;
    if (!history.wasStranger && strangersNotes.has(request?.body ?? ""))
      yield `${history.name} runs ${operation}, which an untrusted machine began`;
  },
  *exchanged() {
    if (history.wasStranger || peers().every(({ isTrusted }) => isTrusted)) return;
    const sql = "SELECT record FROM items UNION ALL SELECT record FROM memories";
    for (const note of history.rows<Row>(sql).flatMap(({ record }) => notesIn(record)))
      if (strangersNotes.has(note))
        yield `${history.name} has applied ${note}, from an untrusted machine`;
    if (history.rows("SELECT 1 FROM parked WHERE untrusted").length > 0) cases.add("edit held");
  },
});
