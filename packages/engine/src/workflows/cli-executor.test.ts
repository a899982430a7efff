import { expect, test } from "vitest";
import { oneStep, withFlow } from "./workflow.fixture.js";

function running(script, { args = [], connection = {}, executor = {}, transition = {} } = {}) {
  const node = {
    kind: "cli",
    command: process.execPath,
    args: ["-e", script, "--"],
    ...connection,
  };
  const step = {
    executor: { kind: "cli", connection: "node", args, ...executor },
    output: { json: "$.output.json", success: "$.output.success" },
    ...transition,
  };
  return withFlow(oneStep(step), { top: `connections: ${JSON.stringify({ node })}` });
}

test("arguments reach the program as they are", async () => {
  const flow = await running("console.log(JSON.stringify(process.argv.slice(1)))", {
    args: ["$.arguments.text", "$HOME", 7],
  });
  const view = await flow.start();
  expect((await flow.submit(view, "go")).error.message).toContain("$.arguments.text");
  const text = "a b; echo `id` $(id) > out";
  const { context } = await flow.submit(view, "go", { text });
  expect(context).toEqual({ json: [text, "$HOME", "7"], success: true });
});

test("a submission whose program fails leaves the instance as it was", async () => {
  const flow = await running("process.exit(3)");
  const view = await flow.start();
  const { error, ...rest } = await flow.submit(view, "go");
  expect([error.code, rest]).toEqual(["EXECUTOR_FAILED", view]);
});

test("a non-zero exit can be a result", async () => {
  const flow = await running("process.exit(3)", { executor: { treatNonZeroAsFailure: false } });
  const { context } = await flow.submit(await flow.start(), "go");
  expect(context).toEqual({ json: null, success: false });
});

test.each([
  ["exited with 3: no disk", "console.error('no disk'); process.exitCode = 3", {}],
  ["overran", "setInterval(() => {}, 1000)", { timeoutMs: 50 }],
  ["printed more than 1 MiB", "setInterval(() => console.log('x'.repeat(1e6)))", {}],
  ["could not be started", "", { command: "./no-such-program" }],
])("a program that %s fails, and the instance stays", async (cause, script, connection) => {
  const flow = await running(script, { connection, transition: { actor: "deterministic" } });
  const view = await flow.start();
  expect(view.error).toEqual({ code: "EXECUTOR_FAILED", message: expect.stringContaining(cause) });
  expect(await flow.get(view)).toMatchObject({
    workflow: { state: "a", version: 0 },
    result: { halted: view.error },
    links: [{ rel: "go" }],
  });
  expect((await flow.events(view)).filter(({ type }) => type === "executor-begun")).toHaveLength(1);
});

test("an instance waits while its program runs, and a caller can end the program", async () => {
  const flow = await running("setInterval(() => {}, 1000)");
  const view = await flow.start();
  const stop = new AbortController();
  const first = flow.submit(view, "go", {}, { signal: stop.signal });
  await expect.poll(async () => (await flow.get(view)).result.status).toBe("waiting");
  expect((await flow.submit(view, "go")).error.code).toBe("EXECUTOR_RUNNING");
  stop.abort();
  expect((await first).error.code).toBe("EXECUTOR_FAILED");
});
