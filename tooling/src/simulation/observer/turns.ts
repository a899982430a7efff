import type { RunningTurn } from "../stand-ins/turns.js";
import type { Watcher } from "./invariant.js";

/** A session takes one turn at a time, a call runs once, and no more sessions run than are allowed. */
export const oneTurn: Watcher = ({ declared }) => {
  const ran = new Set<string>();
  return {
    *turnBegan({ session }, others) {
      if (others.some((other) => other.session === session))
        yield `${session} takes two turns at once`;
      if (others.length >= declared.team.settings.maxSessions)
        yield `${session} is past max_sessions`;
    },
    *commandRan(session, line) {
      if (ran.has(line) && line.includes("note-")) yield `${session} ran \`${line}\` twice`;
      ran.add(line);
    },
  };
};

/** One chain holds the working copy, in the order of asking, and exclusive work runs only under it. */
export const oneHolder: Watcher = ({ ledger, declared: { team } }) => {
  const holders = new Set<string>();
  const line = new Set<string>();
  const chainOf = (operation: string) => ledger.operation(operation).chain;
  const isExclusive = (name: string | undefined) =>
    (
      team.personas.find(({ handle }) => handle === name) ??
      team.channels.find((it) => it.name === name)
    )?.workingTree === "exclusive";
  const worksAlone = ({ session }: Pick<RunningTurn, "session">) =>
    isExclusive(ledger.session(session).persona);

  function* checkLeased(session: string) {
    const { operation, thread } = ledger.session(session);
    const { seat, parent } = ledger.thread(thread);
    const needsIt =
      worksAlone({ session }) || (seat && parent && isExclusive(ledger.thread(parent).to));
    if (needsIt && !holders.has(operation)) yield `${session} works without the lease`;
  }

  return {
    *logged({ operation, fact }) {
      if (fact.type === "lease-requested") line.add(operation);
      if (fact.type === "lease-forgone" || fact.type === "operation-ended") {
        line.delete(operation);
        holders.delete(operation);
      }
      if (fact.type !== "lease-granted") return;
      const [first = operation] = [...holders, ...line];
      if (chainOf(first) !== chainOf(operation))
        yield `${operation} got the lease, which is ${first}'s`;
      holders.add(operation);
    },
    *turnBegan(turn, others) {
      yield* checkLeased(turn.session);
      if (worksAlone(turn) && others.some(worksAlone))
        yield `${turn.session} is not the only exclusive turn`;
    },
    commandRan: checkLeased,
  };
};
