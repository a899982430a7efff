import type { History } from "./history.js";
import type { Watcher } from "./invariant.js";

interface Logged {
  stream: string;
  type: string;
  code?: string;
  branch?: number;
  reason?: string;
}

/** Returns a function that returns the workflow instances' events that are new since its last call. */
function eventsOf(history: History): () => Logged[] {
  const instances = new Set<string>();
  let seen = 0;
  return () => {
    const events = history.otherEvents.slice(seen);
    seen += events.length;
    return events.flatMap(({ stream, fact }) => {
      if (fact.type === "workflow-started") instances.add(stream);
      return instances.has(stream) ? { ...fact, stream } : [];
    });
  };
}

/** A program runs again only once the log says what became of its last run. */
export const runsOnce: Watcher = ({ history, cases }) => {
  const newEvents = eventsOf(history);
  const ENDINGS = ["transition-fired", "executor-failed", "workflow-halted"];
  /** By instance, the branches whose run is not accounted for. */
  const open = new Map<string, Set<number | undefined>>();
  return {
    *programRan(instance, branch) {
      for (const { stream, type, code, branch } of newEvents()) {
        if (ENDINGS.includes(type)) open.delete(stream);
        if (type === "executor-retried") open.get(stream)?.delete(branch);
        if (type === "executor-retried" || code === "EXECUTOR_INTERRUPTED")
          cases.add(`${type} ${code}`);
      }
      const branches = open.get(instance) ?? new Set();
      if (branches.has(branch)) yield `a program of ${instance} runs again, and nobody was told`;
      open.set(instance, branches.add(branch));
    },
  };
};

/** An executor starts a child for each call and no other, and none of them outlasts it. */
export const oneChild: Watcher = ({ history, cases }) => {
  const sql = "SELECT record FROM workflow_instances";
  const newEvents = eventsOf(history);
  const ended = new Set<string>();
  return {
    *committed() {
      const events = newEvents();
      if (events.length === 0) return;
      for (const { stream, reason } of events) if (reason) ended.add(stream);
      if (ended.size > 0) cases.add("child cancelled");
      const all = history.rows<{ record: string }>(sql).map(({ record }) => JSON.parse(record));
      for (const { id, parent, state } of all) {
        // Each child of the scenario has two stages.
        if (!parent || ended.has(id) || state === "s2") continue;
        const { execution } = all.find((it) => it.id === parent.id);
        const calls = execution?.task.calls ?? [execution?.task];
        const index = calls.findIndex((call?: { child?: string }) => call?.child === id);
        if (index === -1 || execution.branches?.[index].status === "ended")
          yield `${id} is open, and its parent does not wait for it`;
      }
    },
  };
};
