import { NO_USAGE } from "@troupe/core";
import { say } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, onTestFinished, test, vi } from "vitest";
import { bash, channel, persona, reply, startTeam } from "../chat/team.fixture.js";

const costing = (content, usage) => ({ content, usage: { ...NO_USAGE, ...usage } });
const SETTINGS = `models: {junior: priced, senior: unpriced}
prices: {priced: {input: 10, output: 100, cache_read: 1, cache_write: 20}}
`;

test("usage adds up by operation, persona and model, and prices only what it can", async () => {
  const cached = { input_tokens: 1000, cache_read_input_tokens: 3000, output_tokens: 100 };
  const team = await startTeam(
    {
      coder: [costing(reply("a"), cached)],
      expert: [costing(reply("b"), { input_tokens: 50 })],
      summary: [costing(say("In short."), { input_tokens: 200 })],
    },
    {
      "nxs.yaml": SETTINGS,
      ...persona("expert", "nxs: {stage: senior}"),
      ...channel("work", "members: [coder]\non_complete: summarize\nsummary_prompt: Sum up."),
    },
  );
  const first = (await team.ask("work", "Build it.")).thread_id;
  const second = (await team.ask("expert")).thread_id;

  expect(await team.usage()).toMatchObject({
    total: { requests: 3, tokens: 4350, cost_usd: null },
    operations: [
      { root: first, subject: "Build it.", requests: 2, cost_usd: 0.025 },
      { root: second, cost_usd: null },
    ],
    personas: [
      { persona: "coder", cache_share: 0.75, cost_usd: 0.023 },
      { persona: "__channel__", cache_share: 0, cost_usd: 0.002 },
      { persona: "expert", tokens: 50 },
    ],
    models: [
      { model: "priced", tokens: 4300 },
      { model: "unpriced", tokens: 50 },
    ],
  });
  expect((await team.operation(first)).cost_usd).toBe(0.025);
  expect((await team.operation(second)).cost_usd).toBeNull();
  const seen = await (await team.as(second, "expert")).usage();
  expect(seen.operations.map(({ subject }) => subject)).toEqual(["", ""]);
});

test("a period counts only its own requests, also of an operation that began before it", async () => {
  const coder = [100, 7].map((input_tokens) => costing(reply("done"), { input_tokens }));
  const team = await startTeam({ coder }, { "nxs.yaml": SETTINGS });
  await team.ask("coder");
  const { thread_id: thread } = await team.ask("coder");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 7_200_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await team.reply({ thread, body: "Again." });
  await team.wait({ thread });

  expect((await team.usage({ sinceMs: 3_600_000 })).operations).toMatchObject([
    { root: thread, requests: 1, tokens: 7, cost_usd: 0.00007 },
  ]);
  expect((await team.usage()).total).toMatchObject({ requests: 3, tokens: 207 });
});

test("sessions that ask at once overshoot a budget by one request each, and no more", async () => {
  const held = gate(costing(bash("true"), { input_tokens: 1000 }));
  let asked = 0;
  const script = () => {
    if (++asked === 3) held.open();
    return held();
  };
  const team = await startTeam(
    { a: script, b: script, c: script },
    channel("all", "members: [a, b, c]\nbudget: {tokens: 1}"),
  );
  const root = await team.start("all");
  for (const member of ["a", "b", "c"]) await team.until(root, member, "interrupted");
  expect([asked, (await team.usage()).total.tokens]).toEqual([3, 3000]);
});

test("the request that compacts a session counts, and can be its last", async () => {
  const coder = [
    costing(bash("true"), { input_tokens: 900_000 }),
    costing(say("Notes."), { input_tokens: 100_000 }),
  ];
  const team = await startTeam({ coder }, persona("coder", "nxs: {budget: {tokens: 1000000}}"));
  const { cause } = await team.ask("coder");
  expect(cause.msg).toContain("has spent 1,000,000 tokens");
});
