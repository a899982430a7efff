import { expect, test } from "vitest";
import { sourceWith } from "./build/bundle.mjs";
import { PLANTED_BUGS, seedThatCatches } from "./planted-bugs.mjs";
import { range, simulate } from "./simulator.mjs";

/**
 * Git fails as a worktree is made, and after a landing that was withdrawn too late. Trust makes a take-over count.
 * A take-over overrules a withdrawal that is still waiting for its sessions.
 */
const RARE_SEEDS = [2589, 11686, 28877, 98882];
const SEEDS = [...range(1, 200), ...RARE_SEEDS];
/** One of these catches the bug "lease not passed on", and another has several machines. */
const FEW_SEEDS = range(6, 12);

/** Some seed must reach each of these, or a pass would prove little. */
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
  "thread-closed would_deadlock",
  "border-closed silence",
  "turn-interrupted model_unreachable",
  "round-moved rework",
  "crash before-git",
  "crash after-git",
  "crash after-landing",
  "merge conflict",
  "base moved under a landing",
  "landing-allowed",
  "worktree-resumed",
  "run is full",
  "item closed",
  "schedule_fired",
  "schedule_skipped",
  "crash before-program",
  "crash after-program",
  "workflow-halted EXECUTOR_INTERRUPTED",
  "executor-retried EXECUTOR_FAILED",
  "child cancelled",
  "operation budget spent in usd",
  "run budget spent in usd",
  "daily budget spent in usd",
  "partition",
  "stream lost",
  "message stored twice",
  "answer lost",
  "handed-over",
  "message overruled",
  "message refused",
  "turn stopped by a take-over",
  "thread-closed not_trusted",
  "edit held",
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

const leaseNotPassedOn = PLANTED_BUGS.find(({ name }) => name === "lease not passed on");

test("a planted bug is caught, and a seed repeats its run whatever ran before it", async () => {
  const seeds = [...FEW_SEEDS, ...FEW_SEEDS.toReversed()];
  const outcomes = await outcomesOf({ seeds, traced: true, bug: leaseNotPassedOn });
  expect(failuresIn(outcomes)).toContainEqual(
    expect.objectContaining({ invariant: "never-stalled" }),
  );
  expect(outcomes.slice(12).reverse()).toEqual(outcomes.slice(0, 12));
}, 300_000);

test.each(PLANTED_BUGS)("the text for the planted bug $name is still in the source", (bug) => {
  expect(() => sourceWith(bug)).not.toThrow();
});

test("a change that breaks nothing is not taken for a caught bug, nor is one that only throws", async () => {
  const { text } = leaseNotPassedOn;
  for (const replacement of [text, `undefinedName(); ${text}`]) {
    const bug = { ...leaseNotPassedOn, replacement };
    await expect(seedThatCatches(bug, FEW_SEEDS)).rejects.toThrow("None of 12 seeds");
  }
  const stale = { ...leaseNotPassedOn, text: "no such text" };
  await expect(seedThatCatches(stale, [1])).rejects.toThrow("holds it 0 times");
});
