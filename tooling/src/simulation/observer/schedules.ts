import type { Watcher } from "./invariant.js";

/** A time opens one operation, in the commit that records it, and none while an earlier one is open. */
export const firesOnce: Watcher = ({ history, declared }) => {
  const opened = new Map<number, string>();
  return {
    *logged({ operation, fact }) {
      if (fact.type !== "thread-opened" || fact.thread.parent !== null) return;
      const { schedule, due = "" } = fact.thread.refs;
      if (!schedule) return;
      for (const [time, other] of opened) {
        if (time === Date.parse(due)) yield `${due} has opened both ${other} and ${operation}`;
        else if (history.operation(other).open) yield `${operation} opened while ${other} was open`;
      }
      opened.set(Date.parse(due), operation);
    },
    *committed() {
      if (!declared.team.schedules) return;
      const sql = "SELECT time FROM schedule_times WHERE outcome ->> '$.kind' = 'fired'";
      const fired = history.rows<{ time: number }>(sql).map(({ time }) => time);
      for (const time of new Set([...fired, ...opened.keys()])) {
        if (!opened.has(time)) yield `the time ${time} is on record as fired, with no operation`;
        if (!fired.includes(time)) yield `${opened.get(time)} has opened, with no time on record`;
      }
    },
  };
};
