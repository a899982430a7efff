import { type Party, rootOf } from "@troupe/coordinator";
import { type Command, decide, type ScheduleFact, type ScheduleState } from "@troupe/schedules";
import { type Change, commit, isUntrusted, type Storage, type Store } from "@troupe/workspace";

/** Who opens a schedule's operations. Any person may answer in them, as in another person's. */
export const partyOfSchedule = (name: string): Party => ({
  kind: "person",
  name: `schedule ${name}`,
  via: "schedule",
});

/**
 * Decides for a schedule. If a time fires, `open` is called in the commit that records it and gives the
 * operation's id, so neither is ever stored without the other.
 */
export function commitToSchedule(
  storage: Storage,
  name: string,
  command: Command,
  open?: () => string,
): ScheduleFact | undefined {
  const { store, clock } = storage;
  const change: Change<ScheduleState | undefined, ReturnType<typeof decide>> = {
    author: "__host__",
    load: ({ schedules }) => schedules.get(name),
    decide: (state, now) =>
      decide(state, command, {
        now,
        isSettled: (time) => store.schedules.hasTime(name, time),
        openOperation: () => openOperationOf(store, name),
      }),
    placeOf: () => ({ stream: `schedule:${name}` }),
    save({ schedules }, { decision: { facts, state } }) {
      if (state) schedules.put(state);
      else schedules.remove(name);
      for (const fact of facts) {
        if (fact.type !== "time-settled") continue;
        const { time, outcome } = fact;
        const operation = outcome.kind === "fired" ? open?.() : null;
        schedules.addTime({ name, time, outcome, operation });
      }
    },
  };
  // Most checks change nothing, so they decide without the write lock first.
  const { facts } = store.read(() => change.decide(change.load(store), clock.now()));
  return facts.length > 0 ? storage.write(() => commit(storage, change)).facts[0] : undefined;
}

function openOperationOf(store: Store, schedule: string): string | undefined {
  const { name } = partyOfSchedule(schedule);
  return store.operations.ids("open").find((id) => {
    const { opener } = rootOf(store.operations.load(id));
    const isOwn = opener.kind === "person" && opener.via === "schedule" && opener.name === name;
    return isOwn && !isUntrusted(store, id);
  });
}
