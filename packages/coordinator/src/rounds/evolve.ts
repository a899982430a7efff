import type { RoundFact } from "../events.js";
import { newSession, putSession, withThread } from "../records.js";
import type { Round, State } from "../state.js";
import { roundOf, SUPERVISOR } from "./seats.js";

export function evolveRound(state: State, fact: RoundFact, at: number): State {
  const withRound = (change: Partial<Round>) =>
    withThread(state, fact.thread, (thread) => ({ round: { ...roundOf(thread), ...change } }));

  switch (fact.type) {
    case "round-opened":
      return withThread(state, fact.thread, ({ round, unread }) => ({
        unread: [],
        round: {
          number: (round?.number ?? 0) + 1,
          phase: "pending",
          wave: (round?.wave ?? 0) + 1,
          entry: { station: fact.station, by: "start" },
          requests: unread,
          earlier: round ? [...round.earlier, ...round.requests] : [],
          attended: false,
        },
      }));
    case "round-moved":
      return withThread(state, fact.thread, (thread) => {
        const { entry } = fact;
        const round = roundOf(thread);
        return {
          unread: entry.by === "accept" ? [] : thread.unread,
          round: { ...round, phase: "pending", wave: round.wave + 1, entry },
        };
      });
    case "preconditions-started":
      return withRound({ phase: "checking", attended: fact.attended });
    case "step-started":
      return withRound({ phase: "running", attended: false });
    case "summary-started":
      return putSession(
        withRound({ phase: "summarizing" }),
        newSession({
          id: fact.session,
          persona: SUPERVISOR,
          thread: fact.thread,
          role: "summary",
          inbox: [{ kind: "answers" }],
          since: at,
        }),
      );
    case "round-stopped":
      return withRound({ phase: "stopped" });
    case "round-ended":
      return withRound({ phase: "over" });
  }
}
