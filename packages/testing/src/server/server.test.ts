import Anthropic from "@anthropic-ai/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { apiError, brokenStream, callTool, say, startScriptedServer, think } from "../index.js";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const call = { type: "tool_use", id: "a", name: "Read", input: {} };
const result = { type: "tool_result", tool_use_id: "a", content: "done" };
const cached = (text) => ({ type: "text", text, cache_control: { type: "ephemeral" } });
const HELLO = { model: "any-model", max_tokens: 100, messages: [user("hello")] };

async function start(script, options = {}) {
  const server = await startScriptedServer(script);
  onTestFinished(server.close);
  const client = new Anthropic({
    baseURL: server.env.ANTHROPIC_BASE_URL,
    apiKey: server.env.ANTHROPIC_API_KEY,
    authToken: null,
    maxRetries: 0,
    timeout: 30_000,
    ...options,
  });
  const create = (body = {}) => client.messages.create({ ...HELLO, ...body });
  const stream = (body = {}) => client.messages.stream({ ...HELLO, ...body }).finalMessage();
  return { server, client, create, stream };
}

describe.each(["create", "stream"])("through %s", (way) => {
  test("carries a conversation with thinking, text and a tool call", async () => {
    const blocks = [think("Hm 🤔"), say("Reading\n\ndata: 🙂"), callTool("Read", { path: 'a"b' })];
    const { server, [way]: ask } = await start([blocks, say("It says hi.")]);
    const prompt = {
      system: [say("One."), say("Two.")],
      tools: [{ name: "Read", input_schema: { type: "object" } }],
    };
    const first = await ask(prompt);
    expect(first).toMatchObject({ content: blocks, stop_reason: "tool_use", model: "any-model" });
    const second = await ask({
      ...prompt,
      messages: [
        user("hello"),
        assistant(first.content),
        user([{ ...result, tool_use_id: first.content[2].id }, say("Go on.")]),
      ],
    });
    expect(second).toMatchObject({ content: [say("It says hi.")], stop_reason: "end_turn" });
    expect(server.requests).toMatchObject([
      { step: 0, lastText: "hello" },
      { step: 1, system: "One.\n\nTwo.", tools: ["Read"], lastText: "done\n\nGo on." },
    ]);
    expect(server.problems).toEqual([]);
  });

  test("reports the stop reason and usage that the script gives", async () => {
    const scripted = {
      content: [],
      stop_reason: "refusal",
      usage: { input_tokens: 7, output_tokens: 9 },
    };
    const { [way]: ask } = await start([scripted]);
    expect(await ask()).toMatchObject(scripted);
  });

  test("drops the connection of a broken stream, and serves the next request", async () => {
    const { server, [way]: ask } = await start([brokenStream([say("Half")]), say("Whole")]);
    await expect(ask()).rejects.toThrow();
    expect(await ask()).toMatchObject({ content: [say("Whole")] });
    expect(server.problems).toEqual([]);
  });
});

test("streams text in several deltas, on the beta path too", async () => {
  const { client } = await start([say("abcdef")]);
  const deltas = [];
  await client.beta.messages
    .stream(HELLO)
    .on("text", (delta) => deltas.push(delta))
    .done();
  expect(deltas).toEqual(["ab", "cd", "ef"]);
});

test("gives the SDK an error that it recognises and retries", async () => {
  const limited = apiError(429, { message: "Slow down", headers: { "retry-after-ms": "1" } });
  const { server, create } = await start([limited, limited], { maxRetries: 1 });
  const error = await create().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Anthropic.RateLimitError);
  expect(error.error).toMatchObject({
    type: "error",
    error: { type: "rate_limit_error", message: "Slow down" },
  });
  expect(server.requests).toHaveLength(2);
  expect(server.problems).toEqual([]);
});

test("refuses a wrong key without calling it a problem", async () => {
  const { server, create } = await start([say("hi")], { apiKey: "wrong" });
  await expect(create()).rejects.toBeInstanceOf(Anthropic.AuthenticationError);
  expect(server).toMatchObject({ requests: [], problems: [] });
});

test.each([
  ["has run out", [], 'no answer for request 1 (step 0): "hello"'],
  ["returns nothing", () => undefined, "no answer"],
  ["throws", () => Promise.reject(new Error("oops")), "The script threw: oops"],
])("records a problem when the script %s", async (_, script, problem) => {
  const { server, create } = await start(script);
  await expect(create()).rejects.toBeInstanceOf(Anthropic.BadRequestError);
  expect(server.problems).toEqual([expect.stringContaining(problem)]);
});

test("holds a request until the script's promise settles, or the server closes", async () => {
  const held = [];
  const { server, stream } = await start(() => new Promise((resolve) => held.push(resolve)));
  const released = stream();
  await expect.poll(() => held.length).toBe(1);
  const dropped = stream().catch((error) => error);
  await expect.poll(() => held.length).toBe(2);
  held[0](say("At last"));
  expect(await released).toMatchObject({ content: [say("At last")] });
  await server.close();
  expect(await dropped).toBeInstanceOf(Anthropic.APIConnectionError);
});

test("refuses a prompt that is too long without calling it a problem", async () => {
  const { server, create } = await start([]);
  const messages = [user("word".repeat(200_000))];
  await expect(create({ messages })).rejects.toThrow(/prompt is too long: \d+ tokens > 200000/);
  expect(server.problems).toEqual([]);
});

test("refuses thinking that comes back after another prompt", async () => {
  const { create } = await start([[think("Hm"), say("Hi")]]);
  const { content } = await create();
  const messages = [user("hello"), assistant(content), user("and?")];
  await expect(create({ messages, system: "New." })).rejects.toThrow("a different conversation");
});

const after = (...messages) => ({ messages: [user("hello"), ...messages] });

test.each([
  ["a call with no result", after(assistant([call]), user("and?")), "without `tool_result`"],
  ["a call at the very end", after(assistant([call])), "without `tool_result`"],
  ["a result with no call", after(assistant("hi"), user([result])), "unexpected `tool_use_id`"],
  ["text before a result", after(assistant([call]), user([say("x"), result])), "come first"],
  ["two results for a call", after(assistant([call]), user([result, result])), "single result"],
  ["a call id used twice", after(assistant([call, call]), user([result])), "unique"],
  ["an empty message", after(assistant([]), user("and?")), "non-empty content"],
  [
    "a call whose input is a list",
    after(assistant([{ ...call, input: [] }]), user([result])),
    "object",
  ],
  ["a prefill for a new model", { ...after(assistant("It")), model: "claude-opus-5-6" }, "prefill"],
  ["a prefill that ends in a space", after(assistant("It ")), "trailing whitespace"],
  ["thinking with nothing after it", after(assistant([think("Hm")]), user("and?")), "final block"],
  ["more output than the model has", { max_tokens: 64_001 }, "max_tokens: 64001"],
  ["a field that the API lacks", { max_output: 1 }, "Extra inputs"],
  ["a tool with no schema", { tools: [{ name: "Read" }] }, "input_schema"],
  ["two tools of one name", { tools: [{ name: "a" }, { name: "a" }] }, "names must be unique"],
  ["an empty string", { messages: [user("")] }, "non-empty content"],
  ["blank text", { messages: [user([say(" \n")])] }, "non-whitespace"],
  ["a blank system block", { system: [say("")] }, "system.0"],
  [
    "blank text in a result",
    after(assistant([call]), user([{ ...result, content: [say("")] }])),
    "non-whitespace",
  ],
  [
    "an empty error",
    after(assistant([call]), user([{ ...result, content: "", is_error: true }])),
    "is_error",
  ],
  [
    "changed thinking",
    after(assistant([{ ...think("a"), thinking: "b" }]), user("x")),
    "signature",
  ],
  [
    "a changed signature",
    after(assistant([{ ...think("a"), signature: "b" }]), user("x")),
    "signature",
  ],
  [
    "five breakpoints",
    { system: [..."abcd"].map(cached), messages: [user([cached("e")])] },
    "Found 5",
  ],
  ["half an emoji", { messages: [user("🙂".slice(0, 1))] }, "surrogate"],
  ["no max_tokens", { max_tokens: undefined }, "max_tokens"],
  ["an assistant that speaks first", { messages: [assistant("hi"), user("x")] }, "first message"],
])("rejects %s", async (_, body, problem) => {
  const { server, create } = await start([say("hi")]);
  await expect(create(body)).rejects.toMatchObject({
    status: 400,
    error: { type: "error", error: { type: "invalid_request_error" } },
  });
  expect(server.problems).toEqual([expect.stringContaining(problem)]);
});

test("accepts four breakpoints, and results spread over consecutive user messages", async () => {
  const { create } = await start([say("hi")]);
  const calls = assistant([call, { ...call, id: "b" }]);
  const body = after(calls, user([result]), user([{ ...result, tool_use_id: "b" }]), user("x"));
  expect(await create({ ...body, system: [..."abcd"].map(cached) })).toMatchObject({
    content: [say("hi")],
  });
});

test("serves an unchanged prefix from the cache, and nothing after a change", async () => {
  const { stream } = await start(() => say("ok"));
  const usage = async (body) => (await stream({ system: [cached("Rules.")], ...body })).usage;
  const first = await usage({ messages: [user([cached("hello")])] });
  expect(first).toMatchObject({ input_tokens: 0, cache_read_input_tokens: 0 });
  expect(first.cache_creation_input_tokens).toBeGreaterThan(0);

  const longer = after(assistant("ok"), user([cached("more")]));
  const second = await usage(longer);
  expect(second.cache_read_input_tokens).toBe(first.cache_creation_input_tokens);
  expect(second.cache_creation_input_tokens).toBeGreaterThan(0);

  const cold = { cache_read_input_tokens: 0 };
  expect(await usage({ ...longer, system: [cached("Rules!")] })).toMatchObject(cold);
  expect(await usage({ ...longer, model: "other" })).toMatchObject(cold);
  expect(await usage({ system: "Rules." })).toMatchObject({
    ...cold,
    cache_creation_input_tokens: 0,
  });
});
