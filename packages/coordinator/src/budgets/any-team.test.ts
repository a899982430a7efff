import { NO_USAGE, TroupeError } from "@troupe/core";
import { fakeClock } from "@troupe/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { violationsOf } from "../invariants.fixture.js";
import { operation, PERSON } from "../operation.fixture.js";
import { movesOf } from "../random-moves.fixture.js";
import { randomTeam } from "../random-team.fixture.js";
import { mayRequest } from "../turns.js";

const numbers = fc.noShrink(fc.noBias(fc.infiniteStream(fc.nat())));
const usage = { ...NO_USAGE, input_tokens: 1 };

function play(team, stream) {
  const pick = (list) => list[stream.next().value % list.length];
  let allowed = 2;
  const op = operation({ ...team, clock: fakeClock(0), settings: { budget: { tokens: allowed } } });
  const spent = () => op.state.operation.usage.input_tokens;
  const raise = () => {
    op.run({ type: "resume", from: PERSON, budget: { tokens: allowed + 2 } });
    allowed += 2;
  };
  const requests = () =>
    [...op.state.sessions.values()]
      .filter((it) => it.phase === "running" && mayRequest(op.state, op.catalogue, it))
      .map(
        ({ id }) =>
          () =>
            op.run({ type: "record-usage", session: id, model: "m", usage }),
      );

  op.send(pick(["ant", "low", "mid", "top"]));
  for (let moves = 0; moves < 100; moves++) {
    const [known, exhausted] = [op.facts.length, spent() >= allowed];
    try {
      pick(pick([movesOf(op, pick), [raise, ...requests()]]))();
    } catch (error) {
      if (!(error instanceof TroupeError)) throw error;
    }
    expect(violationsOf(op.state, op.effects, false)).toEqual([]);
    expect(spent()).toBeLessThanOrEqual(allowed);
    if (exhausted) expect(op.facts.slice(known).filter(blamesPersona)).toEqual([]);
  }
  return op.facts;
}

const blamesPersona = ({ type, message }) =>
  type === "session-reminded" || (message?.substituted && message.from.kind === "session");

test("a budget never stalls a team, is never passed, and is blamed on no persona", () => {
  const met = new Set();
  fc.assert(
    fc.property(randomTeam, numbers, (team, stream) => {
      for (const { type, cause } of play(team, stream)) met.add(cause?.code ?? type);
    }),
    { seed: 7, numRuns: 60 },
  );
  expect([...met]).toEqual(expect.arrayContaining(["budget_reached", "budget-raised"]));
});
