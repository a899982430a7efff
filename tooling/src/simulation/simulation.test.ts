import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { range, simulate } from "./simulator.mjs";

const SEEDS = range(1, 200);

/** What the seeds must reach between them, for their passing to mean something. */
const HARD_CASES = [
  "crash before-commit",
  "crash after-commit",
  "crash before-request",
  "crash after-request",
  "crash before-command",
  "crash after-command",
  "crash while-waiting",
  "context-compacted",
  "guarded push",
  "guarded reply",
  "budget-raised",
  "crossing-received",
  "operation-reopened",
  "thread-closed stale",
  "thread-closed withdrawn",
  "round-moved rework",
];

async function outcomesOf(options) {
  const outcomes = [];
  await simulate({ ...options, onOutcome: (outcome) => outcomes.push(outcome) });
  return outcomes;
}

const failuresIn = (outcomes) =>
  outcomes.flatMap(({ seed, violation }) => (violation ? { seed, ...violation } : []));

test("no seed breaks an invariant; `pnpm simulate --seed N` repeats one that does", async () => {
  const outcomes = await outcomesOf({ seeds: SEEDS });
  expect(failuresIn(outcomes)).toEqual([]);
  const met = new Set(outcomes.flatMap(({ cases }) => [...cases]));
  expect(HARD_CASES.filter((kind) => !met.has(kind))).toEqual([]);
}, 300_000);

/** Moves the start of a turn out of the transaction that stores its input. */
const splitCommit = {
  name: "planted-bug",
  setup(build) {
    build.onLoad({ filter: /engine\/src\/host\/turn\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      const contents = source.replace("return site.write(", "return ((work) => work(site.store))(");
      return { contents, loader: "ts" };
    });
  },
};

test("a planted bug is caught, and its seed repeats the same run whatever ran before", async () => {
  const outcomes = await outcomesOf({ seeds: [1, 2, 3, 1], traced: true, plugins: [splitCommit] });
  expect(outcomes[0].violation).toMatchObject({ invariant: "delivered-once" });
  expect(outcomes[3]).toEqual(outcomes[0]);
}, 300_000);
