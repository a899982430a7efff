import { expect, it } from "vitest";
import { channel, persona } from "../chat/team.fixture.js";
import { appFolder, RULE } from "./app.fixture.js";

const onApp = (name, { tools = "Bash(nxc send *)", nxs = "" } = {}) =>
  persona(name, `allowed-tools: ${tools}\nnxs:\n  runtime: app__code\n  ${nxs}`);
const start = (files, run) => appFolder(files)({ runtimes: [{ name: "code", run }] });

it("takes turns between two personas, with no model and no process", async () => {
  const turns = [];
  const app = await start({ ...onApp("ping"), ...onApp("pong") }, (turn) => {
    const { persona, messages, reply, send, history } = turn;
    const [{ kind, body, thread_id }] = messages;
    turns.push({ ...turn, before: history() });
    if (persona === "pong") return reply({ body: `${Number(body) + 1}` });
    if (kind === "request") return send({ to: "pong", body });
    return Number(body) < 3 ? reply({ thread: thread_id, body }) : reply({ body: `Got ${body}.` });
  });
  expect(await app.ask("ping", "0")).toMatchObject({ outcome: "answered", answer: "Got 3." });
  expect(turns.map(({ persona }) => persona).join()).toBe("ping,pong,ping,pong,ping,pong,ping");
  expect(turns[0]).toMatchObject({ before: [], resumed: false });
  expect(turns[0].prompt).toContain("You are the ping.");
  expect(turns[2].before).toEqual([
    { kind: "told", text: turns[0].input },
    { kind: "called", text: 'Bash {"command":"nxc send --to pong 0"}' },
    { kind: "result", text: `Sent in thread ${turns[1].thread}.` },
  ]);
});

it("escalates, and ends the turn there even if the runtime never returns", async () => {
  let late;
  const app = await start(onApp("clerk"), async ({ reply, call }) => {
    await reply({ body: "- Which one's it?", escalate: true });
    late = call("Bash", { command: "true" }).catch(({ code }) => code);
    await new Promise(() => {});
  });
  const result = await app.ask("clerk");
  expect(result).toMatchObject({ outcome: "escalated", answer: "- Which one's it?" });
  expect(await late).toBe("turn_over");
});

it("holds calls and commissions to the persona's tool list", async () => {
  const files = { ...onApp("clerk", { tools: "Read" }), ...onApp("other"), "a.txt": "milk\n" };
  const app = await start(files, async ({ call, send, reply, tools }) => {
    const results = [
      tools.map(({ name }) => name),
      await call("Read", { file_path: "a.txt" }),
      await call("Write", { file_path: "b.txt", content: "" }),
      await call("Bash", { command: "touch b.txt" }),
      await send({ to: "other", body: "Help." }).catch(({ code }) => code),
    ];
    await reply({ body: JSON.stringify(results) });
  });
  expect(JSON.parse((await app.ask("clerk")).answer)).toMatchObject([
    ["Bash", "Read"],
    { text: expect.stringContaining("milk"), is_error: false },
    { is_error: true },
    { is_error: true },
    "not_allowed",
  ]);
});

it.each([
  ["call", "before: [Read]", ({ call }) => call("Read", { file_path: "gateway.yaml" })],
  ["commission", 'before: ["Bash(nxc send *)"]', ({ send }) => send({ to: "clerk", body: "Go." })],
  ["reply by the shell", "", ({ call }) => call("Bash", { command: "nxc reply Early." })],
  ["reply", "", ({ reply }) => reply({ body: "Early." })],
])("holds a %s until its rule is read, and one asked for beside it", async (_, before, act) => {
  const nxs = `guards: [{kind: guidance_acknowledged, subject: review.refund, ${before}}]`;
  const files = { ...onApp("clerk", { tools: "Read Bash", nxs }), ...RULE };
  const app = await start(files, async (turn) => {
    const tries = [act(turn), act(turn)].map((it) =>
      it.catch(({ message }) => ({ text: message })),
    );
    await turn.reply({ body: JSON.stringify(await Promise.all(tries)) });
  });
  const [first, second] = JSON.parse((await app.ask("clerk")).answer);
  expect(first.text).toContain("Check the receipt first.");
  expect(second.text).toContain("an earlier call was held");
});

it("interrupts the operation when the runtime throws, and resumes with what it had done", async () => {
  const app = await start(onApp("clerk"), async ({ resumed, call, reply, history, messages }) => {
    if (resumed) return reply({ body: `${messages[0].body} ${history().map(({ kind }) => kind)}` });
    await call("Glob", { pattern: "*" });
    throw new Error("no paper");
  });
  const { thread_id: thread, cause } = await app.ask("clerk", "Print.");
  expect(cause).toMatchObject({ code: "runtime_failed", msg: expect.stringContaining("no paper") });
  await app.resume({ thread });
  expect((await app.wait({ thread })).answer).toBe("Print. called,result");
});

it("escalates for a runtime that stays silent, or that calls without end", async () => {
  const files = { ...onApp("mute"), ...onApp("busy"), "nxs.yaml": "max_turns: 5\n" };
  const app = await start(files, async ({ persona, call }) => {
    while (persona === "busy") await call("Glob", { pattern: "*" });
  });
  expect((await app.ask("mute")).answer).toContain("again after a reminder");
  expect((await app.ask("busy")).answer).toContain("used up its 5 model requests");
});

it("is refused to a session, which would stop its own host", async () => {
  const open = appFolder(onApp("clerk", { tools: "Bash" }));
  const runtimes = [{ name: "code", run }];
  async function run({ call, reply }) {
    const { text } = await call("Bash", { command: "echo $NXC_SESSION" });
    const { code } = await open({ runtimes, env: { NXC_SESSION: text } }).catch((error) => error);
    await reply({ body: code });
  }
  expect((await (await open({ runtimes })).ask("clerk")).answer).toBe("session_may_not_host");
});

it("withdraws a turn that takes no notice of its signal", async () => {
  let signal;
  const app = await start(onApp("clerk"), (turn) => {
    signal = turn.signal;
    return new Promise(() => {});
  });
  const thread = await app.start("clerk");
  await expect.poll(() => signal).toBeDefined();
  await app.withdraw({ thread });
  expect(signal.aborted).toBe(true);
});

it("gives an aborted signal to a runtime that asks for it only after its answer", async () => {
  let given;
  const app = await start(onApp("clerk"), (turn) => {
    given = turn;
    return turn.reply({ body: "Done." });
  });
  await app.ask("clerk");
  await expect.poll(() => given.signal.aborted).toBe(true);
});

it("lets a runtime change its turn, or wrap it", async () => {
  const app = await start(onApp("clerk", { tools: "Read" }), (turn) => {
    const bound = new Proxy(turn, {
      get: (target, key) => target[key]?.bind?.(target) ?? target[key],
    });
    turn.tools = turn.tools.filter(({ name }) => name !== "Bash");
    turn.signal = AbortSignal.any([bound.signal]);
    const { tools, signal } = { ...turn };
    return turn.reply({ body: `${tools.map(({ name }) => name)} ${signal.aborted}` });
  });
  expect((await app.ask("clerk")).answer).toBe("Read false");
});

it("runs on the declarations as they are on disk, whatever the app does with a listing", async () => {
  const files = { ...onApp("one"), ...onApp("two"), ...channel("both", "members: [one, two]") };
  const app = await start(files, ({ persona, reply }) => reply({ body: `I am ${persona}.` }));
  await app.ask("both");
  for (const request of [{}, { partial: true }])
    (await app.list(request)).channels[0].members.pop();
  expect((await app.list()).channels[0].members).toEqual(["one", "two"]);
  expect((await app.ask("both")).answer).toContain("I am two.");
});

it("is not reported as a use of any model", async () => {
  const app = await start(onApp("clerk"), ({ reply }) => reply({ body: "Done." }));
  expect((await app.ask("clerk")).answer).toBe("Done.");
  expect(await app.usage()).toMatchObject({ total: { requests: 0 }, models: [] });
});

it("refuses a budget, which it cannot enforce", async () => {
  const app = await start(onApp("clerk", { nxs: "budget: {tokens: 1000}" }), () => {});
  await expect(app.start("clerk")).rejects.toThrow(
    'runs on the app runtime "app__code", which cannot enforce a budget',
  );
});

it("is steered in its next turn, which `now` brings about at once", async () => {
  const turns = [];
  const app = await start(onApp("clerk"), async ({ messages, reply, call, signal }) => {
    const turn = { told: messages.map(({ body }) => body), signal };
    await call("Bash", { command: "true" });
    if (turns.push(turn) === 1) await new Promise(() => {});
    if (turns.length === 2) await app.steer({ thread, body: "And sweep." });
    await reply({ body: `Turn ${turns.length}.` });
  });
  const { thread_id: thread } = await app.send({ to: "clerk", body: "Tidy up." });
  await expect.poll(() => turns).toHaveLength(1);
  await app.steer({ thread, body: "Not the desk.", now: true });
  expect((await app.wait({ thread })).answer).toBe("Turn 3.");
  expect(turns[0].signal.aborted).toBe(true);
  expect(turns.map(({ told }) => told)).toEqual([["Tidy up."], ["Not the desk."], ["And sweep."]]);
});
