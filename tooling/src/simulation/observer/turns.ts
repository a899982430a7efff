import type { RunningTurn } from "../world/turn.js";
import type { Watcher } from "./invariant.js";

/** A session takes one turn at a time, a call runs once, and no more sessions run than are allowed. */
export const oneTurn: Watcher = (workspace) => {
  const { declared, world } = workspace;
  const ran = new Set<string>();
  return {
    *logged({ fact }) {
      if (fact.type !== "turn-ended") return;
      if (world.observer.turnsIn(workspace).some(({ session }) => session === fact.session)) {
        yield `the turn of ${fact.session} is on record as over, and still runs`;
      }
    },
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
export const oneHolder: Watcher = ({ ledger, declared }) => {
  const isExclusive = (name: string | undefined) =>
    (declared.persona(name) ?? declared.channel(name))?.workingTree === "exclusive";
  const worksAlone = ({ session }: Pick<RunningTurn, "session">) =>
    isExclusive(ledger.session(session).persona);

  function* checkLeased(session: string) {
    const { operation, thread } = ledger.session(session);
    const { seat, parent } = ledger.thread(thread);
    const needsIt =
      worksAlone({ session }) || (seat && parent && isExclusive(ledger.thread(parent).to));
    if (needsIt && !ledger.holders.has(operation)) yield `${session} works without the lease`;
  }

  return {
    *logged({ operation, fact }) {
      if (fact.type !== "lease-granted") return;
      const others = [...ledger.holders].filter((holder) => holder !== operation);
      const [first = operation] = [...others, ...ledger.claimants];
      if (ledger.operation(first).chain !== ledger.operation(operation).chain) {
        yield `${operation} got the lease, which is ${first}'s`;
      }
    },
    *turnBegan(turn, others) {
      yield* checkLeased(turn.session);
      if (worksAlone(turn) && others.some(worksAlone))
        yield `${turn.session} is not the only exclusive turn`;
    },
    commandRan: checkLeased,
  };
};
