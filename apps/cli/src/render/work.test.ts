import { outcomeWords } from "@troupe/engine/words";
import { expect, test } from "vitest";
import { paint } from "../terminal/terminal.js";
import { renderReport } from "./report.js";
import { ago, operation, thread, usage } from "./views.fixture.js";
import { renderDiff, renderNotLanded, renderRun, renderRunProgress, renderWork } from "./work.js";

const DONE = { kind: "done" };
const SENT_BACK = { needs_rework: true };
const QUESTION = "This command exited with 1: npm test\n\n# fail 1\n- expected *2*";

const change = (more = {}) => ({
  branch: "troupe/add-a-tip-9x4q7b",
  base: "main",
  worktree: null,
  landed: null,
  has_branch: true,
  files: [{ path: "tip.js", added: 6, removed: 1 }],
  ...more,
});
const landed = change({ landed: "8e166f7266a1b2c3", has_branch: false });
const checks = (...codes) =>
  codes.map((exit_code, n) => ({ step: "test", exit_code, log: `/logs/t_9-${n + 1}.log` }));

const step = (name, to, more = {}, activity = DONE) =>
  thread(name ?? to, to, activity, {
    parent: "t_1",
    step: name,
    target: to === "run" || to === "land" ? "command" : "persona",
    ...more,
  });

function work({ subject = "Add a tip", activity = DONE, steps = [], ...more }) {
  const open = activity !== DONE;
  const result = more.result ?? (open ? null : "succeeded");
  const root = thread(1, "change", activity, { subject, target: "channel", step: null, result });
  const asks = activity.kind === "needs_decision";
  return operation([root, ...steps], {
    open,
    result,
    reasons: [],
    needs_person: asks,
    needs_decision: asks,
    cost_usd: null,
    actions: [],
    ...more,
  });
}

const item = (n, title, state, detail, thread_id = `t_${n}`) => ({
  id: `i_${n}`,
  title,
  state,
  detail,
  thread_id,
});
const run = (...items) => ({ run: "r_1", to: "change", open: true, stopped: null, items });

const report = (lists) =>
  paint(
    renderReport({
      since: ago(43_200),
      denied_hosts: [],
      needs_you: [],
      failed: [],
      done: [],
      running: [],
      usage: { ...usage, cost_usd: 1.5 },
      run: null,
      ...lists,
    }),
  );

const MAY_LAND = [{ kind: "land", accept: false }];

test("the report offers to mend failed work only if it still takes a reply", () => {
  for (const more of [{}, { steps: [step(null, "land", SENT_BACK)], actions: MAY_LAND }]) {
    const failed = work({ result: "failed", change: change(), ...more });
    expect(report({ failed: [failed] })).toContain("nxc reply");
    failed.threads[0].actions = [];
    expect(report({ failed: [failed] })).not.toMatch(/nxc reply|- Or /);
  }
});

test("a landing that fails offers only what can still be done", () => {
  const failed = work({ result: "failed", actions: MAY_LAND });
  const shown = () => paint(renderNotLanded({ answer: "It is red." }, failed)).split(/\n+/);
  expect(shown()).toEqual([
    "It is red.",
    'Have the team mend it: nxc reply --thread t_1 "…" --wait',
    "Or put it right yourself, then: nxc land --thread t_1",
  ]);
  failed.threads[0].actions = [];
  expect(shown()).toEqual(["It is red.", "Land it: nxc land --thread t_1"]);
  failed.actions = [{ kind: "land", accept: true }];
  expect(shown()).toEqual(["It is red.", "Land it all the same: nxc land --thread t_1 --accept"]);
  failed.actions = [];
  expect(shown()).toEqual(["It is red."]);
});

test("the report says of each operation where its work is, why, and what to type", async () => {
  const page = report({
    needs_you: [
      work({
        activity: { kind: "needs_decision", question: QUESTION },
        steps: [step("test", "run", SENT_BACK)],
        change: change(),
        checks: checks(1),
      }),
    ],
    failed: [
      work({
        result: "failed",
        reasons: [{ msg: "The change has not landed." }],
        steps: [step(null, "land", SENT_BACK)],
        change: change(),
        actions: MAY_LAND,
      }),
    ],
    done: [
      work({ change: landed, checks: checks(0), cost_usd: 0.25 }),
      work({ change: change(), checks: checks(0), actions: MAY_LAND }),
    ],
    running: [
      work({
        activity: { kind: "waiting", on: ["t_build"] },
        steps: [step("build", "coder", {}, { kind: "working" })],
      }),
    ],
    run: run(item(2, "Format", "blocked", "waits for `nxc land --thread t_1`", null)),
  });
  await expect(`${page}\n`).toMatchFileSnapshot("snapshots/report.txt");
});

test.each([
  ["**a** _b_ `c` ~~d~~ $e$", "\\*\\*a\\*\\* \\_b\\_ \\`c\\` \\~\\~d\\~\\~ \\$e\\$"],
  ["![a](b) <img> &amp; \\", "!\\[a\\](b) \\<img\\> \\&amp; \\\\"],
  ["snake_case __init__", "snake_case \\_\\_init\\_\\_"],
  ["a\n## Done\r- b", "a ## Done - b"],
  ["\x1b[2J\x07", "\\u001b\\[2J\\u0007"],
])("in the report, %j stays text", (text, shown) => {
  const page = report({
    done: [work({ subject: text })],
    run: run(item(2, text, "waiting", `assigned to ${text}`, null)),
  });
  expect(page).toContain(`\n- **${shown}** (t_1, change): answered\n`);
  expect(page).toContain(`\n- **${shown}** (i_2): assigned to ${shown}\n`);
});

test("no line of a question leaves the report's code block", () => {
  const activity = { kind: "needs_decision", question: "a\r# b\r\n# c\n# d" };
  expect(report({ needs_you: [work({ activity })] })).toContain(
    "\n\n      a\n      # b\n      # c\n      # d\n\n",
  );
});

test.each([
  [[step("test", "run", SENT_BACK)], [1, 0], "after 1 red check"],
  [[step("land", "land", SENT_BACK)], [0, 0], "after 1 conflict"],
  [[step("land", "land", SENT_BACK)], [0, 1, 0], "after 1 red check"],
  [[step("review", "critic", SENT_BACK)], [0], "after 1 rework request"],
  [
    [
      step("test", "run", SENT_BACK),
      step("test", "run", SENT_BACK),
      step("land", "land", SENT_BACK),
    ],
    [1, 1, 0],
    "after 2 red checks and 1 conflict",
  ],
])("an item's detail tells what sent it back: case %#", (steps, codes, words) => {
  expect(outcomeWords(work({ steps, checks: checks(...codes), change: landed }))).toBe(
    `landed on main as 8e166f7266, ${words}`,
  );
});

test("an item stays at its step while its work is saved or waits for a slot, but an obstacle is named", () => {
  const waiting = { kind: "waiting", on: ["t_build"] };
  const detail = (activity, ofStep) =>
    outcomeWords(work({ activity, steps: [step("build", "coder", {}, ofStep)] }));
  expect(detail({ kind: "preparing" }, DONE)).toBe("at step build");
  expect(detail(waiting, { kind: "queued", for: "a_slot" })).toBe("at step build");
  expect(detail(waiting, { kind: "queued", for: "credentials" })).toBe(
    "queued without a model key",
  );
});

test("progress has one line for each change, which reads the same without colour", () => {
  const seen = new Map();
  const progress = (...items) => paint(renderRunProgress(run(...items), seen));
  const tip = item(1, "Add\na tip\x1b[2J", "waiting", "at step build");
  const untaken = item(3, "Later", "waiting", "not taken", null);
  expect(progress(tip, untaken)).toBe("[0/2] Add a tip\\u001b[2J: at step build");
  expect(progress(tip, untaken)).toBe("");
  expect(progress(tip, item(3, "Later", "needs_decision", QUESTION))).toBe(
    "[0/2] Later: needs a decision: This command exited with 1: npm test",
  );
});

test("a run's table tells an item at work from one that waits", async () => {
  const view = run(
    item(1, "Add a tip", "closed", "landed on main as 8e166f7266"),
    item(2, "Format", "waiting", "at step build"),
    item(3, "Split", "needs_decision", QUESTION),
    item(4, "Later", "waiting", "not taken", null),
  );
  await expect(`${paint(renderRun(view))}\n`).toMatchFileSnapshot("snapshots/run.txt");
});

test("a red check names its log, and a step's name keeps its case", () => {
  expect(renderWork({ change: null, checks: checks(0, 2) }).map((line) => paint(line))).toEqual([
    "Checks: test is red",
    "The output of test: /logs/t_9-2.log",
  ]);
});

test("a diff is coloured in a terminal, and unchanged in a pipe", () => {
  const diff = "diff --git a/a b/a\n@@ -1 +1 @@\n-\tone\n+\ttwo\n \n";
  expect(paint(renderDiff(diff))).toBe(diff);
  expect(paint(renderDiff(diff), true)).toContain("\x1b[32m+\ttwo\x1b[39m\n");
});
