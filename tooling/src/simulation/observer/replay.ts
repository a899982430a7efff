import { isDeepStrictEqual } from "node:util";
import { evolve, type State } from "@troupe/coordinator";
import type { Watcher } from "./invariant.js";

/** The stored records equal those that replaying the log gives. */
export const stateIsLog: Watcher = ({ history }) => {
  function* compare(table: string, folded: { id: string }[]) {
    const rows = history.rows<{ id: string; record: string }>(`SELECT id, record FROM ${table}`);
    const stored = new Map(rows.map(({ id, record }) => [id, record]));
    if (stored.size !== folded.length)
      yield `${table} has ${stored.size} rows, not ${folded.length}`;
    for (const record of folded) {
      const [is, should] = [stored.get(record.id) ?? "null", JSON.stringify(record)];
      if (is === should || isDeepStrictEqual(JSON.parse(is), JSON.parse(should))) continue;
      yield `${record.id} is stored as ${is}, but the log gives ${should}`;
    }
  }

  const states = new Map<string, State>();
  let [log, folded] = [history.events, 0];

  return {
    *atRest() {
      if (log !== history.events) {
        [log, folded] = [history.events, 0];
        states.clear();
      }
      for (const { operation, fact, at } of log.slice(folded)) {
        states.set(operation, evolve(states.get(operation), fact, at));
      }
      folded = log.length;
      const all = [...states.values()];
      yield* compare(
        "operations",
        all.map(({ operation }) => operation),
      );
      yield* compare(
        "threads",
        all.flatMap(({ threads }) => [...threads.values()]),
      );
      yield* compare(
        "sessions",
        all.flatMap(({ sessions }) => [...sessions.values()]),
      );
    },
  };
};
