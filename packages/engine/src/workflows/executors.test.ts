import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { sha256 } from "@troupe/core";
import { expect, onTestFinished, test } from "vitest";
import { automatic, flowOf, oneStep, sh, withFlow } from "./workflow.fixture.js";

const ALL = { output: { out: "$.output" } };

function withScript(body, executor, transition) {
  const step = {
    executor: { kind: "script", subject: "tidy.up", ...executor },
    ...ALL,
    ...transition,
  };
  const scripts = { "tidy.up": { verb: "run", lifecycle: "stable", body } };
  return withFlow(oneStep(step), { top: `scripts: ${JSON.stringify(scripts)}` });
}

test("a script gets values as JSON and a long one as a file, and leaves no file behind", async () => {
  const body = `#!${process.execPath}
const { PRAXEC_SCRIPT_HASH: hash, PRAXEC_SPILLED_ARGS: spilled, MODE: mode } = process.env;
const [, file, list, long] = process.argv;
const { length } = require("fs").readFileSync(long.replace("@argfile:", ""));
console.log(JSON.stringify({ hash, spilled, mode, file, list, length }));`;
  const executor = { args: ["$.arguments.list", "$.arguments.long"], env: { MODE: "dry" } };
  const flow = await withScript(`${body}\n\n`, executor);
  const view = await flow.start();
  flow.rewrite("");
  const { out } = (await flow.submit(view, "go", { list: [1], long: "x".repeat(131072) })).context;
  const hash = sha256(`${body}\n`);
  expect(out).toMatchObject({
    scriptSubject: "tidy.up",
    scriptHash: hash,
    json: { hash, spilled: "[1]", mode: "dry", list: "[1]", length: 131072 },
  });
  expect(existsSync(out.json.file)).toBe(false);
});

test("a script with no first line runs under bash, once it has been read", async () => {
  const guards = [{ kind: "script_acknowledged", subject: "tidy.up" }];
  const flow = await withScript(
    '[[ -n $BASH ]] && basename "$PWD"',
    { workingDirectory: "part" },
    { guards },
  );
  const view = await flow.start();
  expect((await flow.submit(view, "go")).error.code).toBe("GUARD_REJECTED");
  const { body } = await flow.workflows.read({ workflowId: view.workflow.id, subject: "tidy.up" });
  expect(body).toContain("basename");
  expect((await flow.submit(view, "go")).error.message).toContain("there is no folder");
  flow.write({ "part/file": "" });
  expect((await flow.submit(view, "go")).context.out.stdout).toBe("part\n");
});

test.each([
  ["sleep 30", "\n\n"],
  ["exit 1", "\n"],
])("only a time-out is tried again: %s", async (line, runs) => {
  const reliability = { timeoutMs: 300, retry: { maxAttempts: 2 } };
  const flow = await withFlow(automatic({ executor: sh(`echo >> runs; ${line}`), reliability }));
  expect([(await flow.start()).error.code, flow.read("runs")]).toEqual(["EXECUTOR_FAILED", runs]);
});

const MCP_SERVER = `let calls = 0;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = (result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  const serverInfo = { name: "counter", version: "1" };
  if (method === "initialize") answer({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
  if (params?.name === "count") answer({ content: [], structuredContent: { calls: ++calls, got: params.arguments } });
  if (params?.name === "fail") answer({ content: [{ type: "text", text: "No such plan." }], isError: true });
});`;

function withTool(executor, connection, others) {
  const counter = {
    kind: "mcp",
    command: process.execPath,
    args: ["-e", MCP_SERVER],
    ...connection,
  };
  const step = {
    target: "a",
    executor: { kind: "mcp", connection: "counter", ...executor },
    ...ALL,
  };
  return withFlow(oneStep(step), { top: `connections: ${JSON.stringify({ counter })}`, others });
}

test("a tool gets its mapped arguments, from a server that lives on between calls", async () => {
  const maybe = { $optional: "$.arguments.tag" };
  const flow = await withTool({
    tool: "count",
    map: { plan: { id: "$.arguments.id" }, maybe, list: [1, maybe] },
  });
  const view = await flow.start();
  expect((await flow.submit(view, "go")).error.message).toContain("needs $.arguments.id");
  const first = await flow.submit(view, "go", { id: 7 });
  expect(first.context.out).toEqual({ calls: 1, got: { plan: { id: 7 }, list: [1] } });
  expect((await flow.submit(first, "go", { id: 7 })).context.out.calls).toBe(2);
});

test("branches, and children in another folder, reach the same server", async () => {
  const count = { kind: "mcp", connection: "counter", tool: "count" };
  const branches = [count, count, { kind: "workflow", definitionId: "inner", repoRoot: "part" }];
  const others = {
    inner: flowOf(automatic({ executor: count, output: { calls: "$.output.calls" } })),
    outer: flowOf(
      automatic({
        executor: { kind: "parallel", branches },
        output: { calls: "$.output.branches[*].output.calls" },
      }),
    ),
  };
  const flow = await withTool({ tool: "count" }, {}, others);
  flow.write({ "part/file": "" });
  const { context } = await flow.workflows.start({ definitionId: "outer" });
  expect(context.calls.sort()).toEqual([1, 2, 3]);
});

test.each([
  ["No such plan.", "fail", {}],
  ["did not answer", "silent", { idleTimeoutMs: 300 }],
  ["could not be started", "count", { command: "./no-such-program" }],
])("a tool's failure says why: %s", async (cause, tool, connection) => {
  const flow = await withTool({ tool }, connection);
  expect((await flow.submit(await flow.start(), "go")).error.message).toContain(cause);
});

async function withService(statuses, executor, transition) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, team: headers["x-team"], body: await text(request) });
    response
      .writeHead(statuses.shift(), { location: "/elsewhere" })
      .end('{"id": 1234567890123456789}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1/`;
  const top = `connections: ${JSON.stringify({ api: { kind: "rest", baseUrl, headers: { "X-Team": "blue" } } })}`;
  const step = {
    executor: { kind: "rest", connection: "api", ...executor },
    ...ALL,
    ...transition,
  };
  return { ...(await withFlow(oneStep(step), { top })), requests };
}

test("a request keeps values as data, and is repeated after a passing fault", async () => {
  const executor = {
    method: "post",
    path: "/notes/{name}",
    query: { q: "$.arguments.name" },
    body: { n: "$.context.n" },
  };
  const reliability = { retry: { maxAttempts: 3, backoff: "exponential", initialDelayMs: 1 } };
  const flow = await withService([503, 429, 201], executor, { reliability });
  const view = await flow.start({ n: 1 });
  expect((await flow.submit(view, "go", { name: ".." })).error.message).toContain(
    "Nothing was sent",
  );
  const { context } = await flow.submit(view, "go", { name: "../a?b&c" });
  expect(context.out).toEqual({ status: 201, body: { id: "1234567890123456789" } });
  const url = "/v1/notes/..%2Fa%3Fb%26c?q=..%2Fa%3Fb%26c";
  expect(flow.requests).toEqual(
    Array(3).fill({ method: "POST", url, team: "blue", body: '{"n":1}' }),
  );
});

test.each([404, 302])("the status %d fails, and leads to no other request", async (status) => {
  const flow = await withService(
    [status],
    { path: "a" },
    { reliability: { retry: { maxAttempts: 3 } } },
  );
  expect((await flow.submit(await flow.start(), "go")).error.message).toContain(
    `answered ${status}`,
  );
  expect(flow.requests).toHaveLength(1);
});
