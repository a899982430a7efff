import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { automatic, flowOf, oneStep, sh, withFlow } from "./workflow.fixture.js";

const child = (definitionId, more) => ({ kind: "workflow", definitionId, ...more });
const fork = (branches, more) =>
  automatic({
    executor: { kind: "parallel", branches, ...more },
    output: { all: "$.output.branches", summary: "$.output.summary" },
  });
const asking = flowOf(oneStep({ output: { said: "$.arguments.said", private: 1 } }), {
  outputs: { said: { type: "string" }, notes: { type: "array" } },
});

test("a child's end completes its parent's transition, with the frozen child and only its bound outputs", async () => {
  const use = {
    inputs: { about: { topic: "$.context.topic", gone: "$.context.gone" } },
    outputs: { "$.context.answer": "said", "$.context.notes": "notes" },
  };
  const step = { executor: child("asking", { use }), output: { copy: "$.output" } };
  const flow = await withFlow(oneStep(step), { others: { asking } });
  const view = await flow.start({ topic: "tides" });
  flow.write({ "gateway.yaml": "{}" });
  await flow.rules.reload();

  const waiting = await flow.submit(view, "go");
  const [first] = waiting.children;
  expect([waiting.result.status, waiting.context._subworkflow_wait]).toEqual([
    "waiting",
    { child_workflow_id: first.workflow.id, transition: "go" },
  ]);
  expect(await flow.submit(view, "go")).toEqual(waiting);
  expect((await flow.get(first)).context).toEqual({ about: { topic: "tides", gone: null } });

  expect((await flow.submit(first, "go", { said: "Yes." })).parent.result.status).toBe("succeeded");
  const copy = { said: "Yes.", notes: [] };
  expect((await flow.get(view)).context).toEqual({
    topic: "tides",
    answer: "Yes.",
    notes: [],
    copy,
  });
  expect((await flow.workflows.list()).instances).toHaveLength(2);
});

test("a child that fails its contract fails the executor, and nothing comes back", async () => {
  const use = { outputs: { "$.context.notes": "notes" } };
  const flow = await withFlow(automatic({ executor: child("asking", { use }) }), {
    others: { asking },
  });
  const view = await flow.start();
  await flow.submit(view.children[0], "go", { said: 7 });
  const { context, result } = await flow.get(view);
  expect([context, result.halted.message]).toEqual([
    {},
    expect.stringContaining("said must be string"),
  ]);
});

test("a path that leads nowhere leaves an optional input null, and is refused for a required one", async () => {
  const inputs = { title: { type: "string", required: true }, note: { type: "string" } };
  const use = {
    inputs: { title: "$.context.title", note: "$.context.note" },
    outputs: { "$.context.back": "note" },
  };
  const flow = await withFlow(automatic({ executor: child("filing", { use }) }), {
    others: { filing: flowOf(automatic(), { inputs }) },
  });
  expect((await flow.start({ title: "Tides" })).context).toEqual({ title: "Tides", back: null });
  expect((await flow.start({ title: "Tides", note: 1 })).error.message).toContain(
    "note must be string",
  );
  expect((await flow.start()).error.message).toContain("title must be string");
});

test("a parent may hand a snippet a mapping for a plain list, but nothing that a stricter schema refuses", async () => {
  const inputs = {
    paths: { type: "array", required: true },
    count: { type: "integer" },
    tag: { type: "string", pattern: "^v" },
  };
  const input = { paths: "$.context.paths", count: "$.context.count", tag: "$.context.tag" };
  const flow = await withFlow(automatic({ executor: child("edit", { use: { inputs: input } }) }), {
    others: { edit: flowOf(automatic(), { snippet: { inputs } }) },
  });
  const paths = { under: "src" };
  expect((await flow.start({ paths })).result.status).toBe("succeeded");
  for (const misfit of [{ paths: null }, { paths: 1 }, { count: "-f" }, { tag: ["-f"] }])
    expect((await flow.start({ paths, ...misfit })).error.message).toContain("must be");
  await expect(flow.workflows.start({ definitionId: "edit", input: { paths } })).rejects.toThrow(
    "paths must be array",
  );
});

test("a retry takes up the child that has halted, and repeats none of its earlier work", async () => {
  const job = flowOf({
    ...automatic({ target: "b", executor: sh("echo >> runs") }),
    b: automatic({ executor: sh("test -e ready") }).a,
  });
  const flow = await withFlow(automatic({ executor: child("job") }), { others: { job } });
  const view = await flow.start();
  expect([view.error.code, view.children[0].result.halted]).toEqual([
    "EXECUTOR_FAILED",
    view.error,
  ]);
  flow.write({ ready: "" });
  expect((await flow.submit(view, "go")).result.status).toBe("succeeded");
  expect(flow.read("runs")).toBe("\n");
});

test("workflows nest ten deep", async () => {
  const flow = await withFlow(automatic({ executor: child("flow") }));
  const { error, children } = await flow.start();
  expect([error.message, children.length]).toEqual([expect.stringContaining("nest 10 deep"), 10]);
});

test("a child's root lies inside the workspace", async () => {
  const where = flowOf(automatic({ executor: sh("pwd"), output: { cwd: "$.output.stdout" } }));
  const executor = child("where", { repoRoot: "$.context.folder" });
  const flow = await withFlow(automatic({ executor, output: { cwd: "$.output.cwd" } }), {
    others: { where },
  });
  flow.write({ "part/file": "" });
  symlinkSync("..", flow.path("link"));
  expect((await flow.start({ folder: "part" })).context.cwd).toBe(`${flow.path("part")}\n`);
  for (const folder of ["..", "link", "part/file"])
    expect((await flow.start({ folder })).error.message).toContain("INVALID_REPO_ROOT");
});

test("a slot runs its stack's verification, or else the generic one, and checks the result", async () => {
  const verifying = (verify) => flowOf(automatic({ output: { verify: { set: verify } } }));
  const verify = { status: "pass", summary: "", criteria: [], provenance: {} };
  const others = { "cap.verify.go": verifying(verify), "cap.verify.generic": verifying({}) };
  const started = async (stack) =>
    (await withFlow(automatic({ hop_slot: "verify" }), { others, workflow: { stack } })).start();
  expect((await started("go")).context).toEqual({ verify });
  expect((await started("zig")).error.code).toBe("BLACKBOARD_TYPE_ERROR");
});

test("branches run side by side, and come back in the order given", async () => {
  const meeting = sh(
    'touch "$0"; until test -e "$1"; do sleep 0.02; done; echo "$2"',
    "$.branch.value.me",
    "$.branch.value.other",
    "$.branch.index",
  );
  const flow = await withFlow(fork({ for_each: "$.context.pair", do: meeting }));
  const { context } = await flow.start({
    pair: [
      { me: "a", other: "b" },
      { me: "b", other: "a" },
    ],
  });
  expect(context.all).toMatchObject(
    [0, 1].map((index) => ({ ok: true, index, output: { json: index } })),
  );
  expect((await flow.start({ pair: [] })).context.summary).toMatchObject({
    n: 0,
    verdict: "succeeded",
  });
  for (const [length, cause] of [
    [10, "max_concurrency"],
    [1001, "limit is 1000"],
  ])
    expect((await flow.start({ pair: Array(length).fill({}) })).error.message).toContain(cause);
});

test("`where` drops elements before they become branches", async () => {
  const branches = {
    for_each: "$.context.names",
    where: "$.value != '$.value'",
    do: sh('echo "$0 $1"', "$.branch.index", "$.branch.value"),
  };
  const flow = await withFlow(fork(branches));
  const { context } = await flow.start({ names: ["$.value", "north"] });
  expect(context.all).toMatchObject([{ index: 0, output: { stdout: "0 north\n" } }]);
});

test("a join that is met cancels programs and children", async () => {
  const branches = [sh("sleep 30"), child("asking"), sh("exit 1"), sh("sleep 0.2")];
  const more = { join: { percent: 1 }, on_branch_failure: "continue" };
  const flow = await withFlow(fork(branches, more), { others: { asking } });
  const { context } = await flow.start();
  expect(context.summary).toMatchObject({ n: 4, ok_count: 1, failed_count: 1, cancelled_count: 2 });
  const { instances } = await flow.workflows.list();
  expect(instances[0].result).toMatchObject({ status: "failed", reason: "cancelled" });
});

test.each([
  ["bail", false],
  ["continue", true],
])("after a failure, %s lets the next branch run: %s", async (on_branch_failure, ran) => {
  const more = { on_branch_failure, max_concurrency: 1 };
  const flow = await withFlow(fork([sh("exit 3"), sh("touch ran")], more));
  expect((await flow.start()).error.message).toContain("exited with 3");
  expect(flow.has("ran")).toBe(ran);
});

test("a fork's time-out ends its programs", async () => {
  const flow = await withFlow(fork([sh("sleep 30")], { total_timeout_ms: 50 }));
  expect((await flow.start()).error.message).toContain("ran out of time");
});

test("a branch whose child waits keeps its place", async () => {
  const flow = await withFlow(fork([child("asking"), child("asking")], { max_concurrency: 1 }), {
    others: { asking },
  });
  const view = await flow.start();
  for (const said of ["One.", "Two."]) {
    const { children } = await flow.get(view);
    expect(children).toHaveLength(1);
    await flow.submit(children[0], "go", { said });
  }
  const { context } = await flow.get(view);
  expect(context.all.map(({ output }) => output.said)).toEqual(["One.", "Two."]);
});
