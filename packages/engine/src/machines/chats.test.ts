import { execFileSync } from "node:child_process";
import { pass } from "@troupe/sync/fixtures";
import { apiError } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, test, vi } from "vitest";
import { bash, channel, persona, reply } from "../chat/team.fixture.js";
import { startMachines } from "./machines.fixture.js";

vi.mock("@troupe/sync/nats", () => import("@troupe/sync/memory-relay"));

const answering = (name) => ({ coder: () => reply(`from ${name}`) });
const pair = (scripts = answering, options) =>
  startMachines(["laptop", "studio"], scripts, options);
const sendTo = async (from, machine, body = "Do it.") =>
  (await from.send({ to: "coder", body, machine })).thread_id;

test("a chat runs on the machine it is sent to, and a reply from elsewhere continues its session", async () => {
  const { laptop, studio } = await pair();
  await studio.goOnline();
  const thread = await sendTo(laptop, "studio");
  expect(await laptop.wait({ thread })).toMatchObject({ answer: "from studio" });

  const { message_id } = await laptop.reply({ thread, body: "Again." });
  await laptop.wait({ thread });
  const shown = await laptop.thread(thread);
  expect(shown.machine).toEqual({ id: studio.id, name: "studio", here: false });
  expect(shown.messages.map(({ body, machine }) => [body, machine.name])).toEqual([
    ["Do it.", "laptop"],
    ["from studio", "studio"],
    ["Again.", "studio"],
    ["from studio", "studio"],
  ]);
  expect(shown.messages[2].id).toBe(message_id);
  expect(studio.requestsOf("coder").map(({ step }) => step)).toEqual([0, 1]);
  expect(laptop.requestsOf("coder")).toEqual([]);
});

test("steering reaches a chat on another machine once, and is refused there after its end", async () => {
  const first = gate(reply("Red."));
  const { laptop, studio } = await pair(() => ({ coder: [first, reply("Blue.")] }));
  await studio.goOnline();
  const thread = await sendTo(laptop, "studio");
  await first.asked;
  const steer = (key) => laptop.steer({ thread, body: "Make it blue.", key });
  expect(await steer("a")).toMatchObject({ sessions: null, warnings: [] });
  expect(await steer("a")).toMatchObject({ sessions: null, warnings: [] });
  first.open();
  expect((await laptop.wait({ thread })).answer).toBe("Blue.");
  expect(studio.requestsOf("coder")[1].lastText.match(/Make it blue/g)).toHaveLength(1);
  for (const key of ["b", "b"])
    await expect(steer(key)).rejects.toMatchObject({ code: "thread_ended" });
});

test("a job keeps its schema on the persona's machine", async () => {
  const files = persona("coder", "nxs: {machine: studio}");
  const { laptop, studio } = await pair(() => ({ coder: [reply("Seven."), reply("7")] }), {
    files,
  });
  await studio.goOnline();
  const job = await laptop.run({ to: "coder", body: "How many?", schema: { type: "number" } });
  expect(job).toMatchObject({ result: "succeeded", value: 7 });
});

test("the flag comes before the persona's machine, and neither counts once unbound", async () => {
  const files = persona("coder", "nxs: {machine: studio}");
  const { laptop, studio } = await pair(answering, { files });
  await studio.goOnline();
  expect((await laptop.ask("coder")).answer).toBe("from studio");
  const thread = await sendTo(laptop, "laptop");
  expect((await laptop.wait({ thread })).answer).toBe("from laptop");

  await laptop.sync.unbind();
  expect((await laptop.ask("coder")).answer).toBe("from laptop");
  const { warnings } = await laptop.send({ to: "coder", body: "Do it.", machine: "studio" });
  expect(warnings).toMatchObject([{ code: "not_bound" }]);
});

test("nothing is sent to a machine that is not online, and the refusal says who is", async () => {
  const { laptop, studio, attic } = await startMachines(["laptop", "studio", "attic"], answering);
  await attic.goOnline();
  await studio.goOnline();
  await studio.goOffline();
  await expect(sendTo(laptop, "studio")).rejects.toMatchObject({
    code: "machine_offline",
    message: expect.stringContaining("Online: attic."),
  });
  await expect(sendTo(laptop, "cellar")).rejects.toMatchObject({ code: "no_such_machine" });
  expect((await laptop.threads()).threads).toEqual([]);
});

test("a chat that is handed over goes on in a fresh session, which is given the thread so far", async () => {
  const { laptop, studio } = await pair();
  await studio.goOnline();
  const { thread_id: thread } = await laptop.ask("coder", "Paint it red.");
  await laptop.reply({ thread, body: "Now blue.", machine: "studio" });
  expect((await laptop.wait({ thread })).answer).toBe("from studio");
  const [{ lastText }] = studio.requestsOf("coder");
  expect(lastText).toMatch(/another machine.*Paint it red\..*from laptop.*Your task.*Now blue\./s);

  await laptop.reply({ thread, body: "Come back.", machine: "laptop" });
  expect((await laptop.wait({ thread })).answer).toBe("from laptop");
  expect(laptop.requestsOf("coder").map(({ step }) => step)).toEqual([0, 0]);
});

test("a channel runs elsewhere, and is read here without that machine's declarations", async () => {
  const { laptop, studio } = await pair(answering, {
    files: channel("review", "members: [coder]"),
  });
  studio.write(persona("coder", "description: Another one."));
  await studio.goOnline();
  const { thread_id: thread } = await laptop.send({
    to: "review",
    body: "Look.",
    machine: "studio",
  });
  expect((await laptop.wait({ thread })).answer).toContain("from studio");
  expect((await laptop.operation(thread)).threads.map(({ to }) => to)).toEqual(["review", "coder"]);
  expect((await laptop.workflows.audit(thread)).events.at(-1).written_on).toBe(studio.id);
});

test("a machine whose declarations do not load rejects the chat, and says why", async () => {
  const { laptop, studio } = await pair();
  studio.write({ "nxs.yaml": "max_sessions: many\n" });
  await studio.goOnline();
  expect(await laptop.wait({ thread: await sendTo(laptop, "studio") })).toMatchObject({
    outcome: "rejected",
    cause: { code: "invalid_declarations" },
  });
});

test("an order waits for an owner that is offline, and is carried out once", async () => {
  const { laptop, studio } = await pair();
  const { thread_id: thread } = await studio.ask("coder");
  await studio.sync.now();
  const { warnings } = await laptop.reply({ thread, body: "Again." });
  expect(warnings).toMatchObject([{ code: "machine_offline" }]);
  expect((await laptop.thread(thread)).orders).toMatchObject([{ body: "Again.", refusal: null }]);
  expect((await laptop.wait({ thread, timeoutMs: 0 })).outcome).toBe("timeout");

  await laptop.sync.now({ resend: true });
  await studio.goOnline();
  await laptop.wait({ thread });
  expect(await laptop.bodies(thread)).toEqual(["Do it.", "from studio", "Again.", "from studio"]);
  expect((await laptop.thread(thread)).orders).toEqual([]);
});

test("an order with the id of a stored message is refused, and the next is carried out", async () => {
  const { laptop, studio } = await pair();
  const { thread_id: thread, message_id: taken } = await studio.ask("coder");
  await studio.sync.now();
  const command = { type: "reply", from: { kind: "person", name: "user" }, thread, body: "Twice." };
  const given = { command, machine: null, untrusted: false, at: 0 };
  studio.storage.write(({ sync }) => sync.orders.give(taken, thread, given));
  await laptop.reply({ thread, body: "Again." });

  await studio.goOnline();
  await laptop.wait({ thread });
  expect(await studio.bodies(thread)).toEqual(["Do it.", "from studio", "Again.", "from studio"]);
  expect((await studio.thread(thread)).orders).toMatchObject([
    { refusal: { code: "invalid_order" } },
  ]);
});

test("a withdrawal stops the owner's session, and the owner's refusals come back", async () => {
  const { laptop, studio } = await pair(() => ({ coder: [gate(reply("late"))] }));
  await studio.goOnline();
  const thread = await sendTo(laptop, "studio");
  await expect.poll(() => studio.requestsOf("coder")).toHaveLength(1);
  await laptop.withdraw({ thread });
  expect(await studio.operation(thread)).toMatchObject({ open: false, machine: { here: true } });
  await laptop.reply({ thread, body: "One more." });
  expect(await laptop.wait({ thread })).toMatchObject({ cause: { code: "thread_closed" } });
});

test("a take-over overrules what the old owner did meanwhile, and stops its sessions", async () => {
  const files = persona("coder", "nxs: {working_tree: exclusive}");
  const scripts = (name) =>
    name === "laptop"
      ? answering(name)
      : { coder: [reply("first"), reply("stale"), gate(reply("never"))] };
  const { laptop, studio } = await pair(scripts, { files });
  const { thread_id: thread } = await studio.ask("coder");
  await studio.sync.now();
  await laptop.sync.now();

  const { server } = studio.storage.store.sync.binding.get();
  await studio.sync.unbind();
  await studio.reply({ thread, body: "Meanwhile." });
  await studio.wait({ thread });
  await studio.reply({ thread, body: "And on." });
  await expect.poll(() => studio.requestsOf("coder")).toHaveLength(3);
  await laptop.reply({ thread, body: "Mine now.", machine: "laptop" });
  await laptop.wait({ thread });

  await studio.sync.bind({ servers: server.urls });
  await laptop.sync.now();
  for (const machine of [laptop, studio]) {
    const { messages, machine: owner } = await machine.thread(thread);
    const bodies = (lost) => messages.filter((m) => m.overruled === lost).map(({ body }) => body);
    expect(bodies(false)).toEqual(["Do it.", "first", "Mine now.", "from laptop"]);
    expect(bodies(true)).toEqual(["Meanwhile.", "stale", "And on."]);
    expect(owner.name).toBe("laptop");
    expect((await machine.search({ text: "stale" })).hits).toEqual([]);
  }
  // The host lives on, and the working copy is free for the next chat.
  expect((await studio.ask("coder")).answer).toBe("first");
});

test("a withdrawal that a take-over overrules says so, whether the chat goes on or has ended", async () => {
  const answering = gate(reply("from laptop"));
  const { laptop, studio } = await pair((name) => ({
    coder: [name === "laptop" ? answering : gate(reply("never"))],
  }));
  const thread = await studio.start("coder");
  await studio.sync.now();
  const { server } = studio.storage.store.sync.binding.get();
  await studio.sync.unbind();
  await laptop.reply({ thread, body: "Mine now.", machine: "laptop" });
  // A repeat with its key waits for the same withdrawal as the first call did.
  const withdraw = () => studio.withdraw({ thread, key: "stop" });
  await withdraw();

  await studio.sync.bind({ servers: server.urls });
  await expect(withdraw()).rejects.toMatchObject({ code: "overruled" });
  answering.open();
  await laptop.wait({ thread });
  await laptop.sync.now();
  expect(await studio.wait({ thread })).toMatchObject({ answer: "from laptop" });
  await expect(withdraw()).rejects.toMatchObject({ code: "overruled" });
});

test("a landing that a take-over overrules names the chat's new machine", async () => {
  const files = channel("change", "members: [coder]\nworking_tree: worktree");
  const coder = [bash("echo one > a.txt"), reply("Done.")];
  const { laptop, studio } = await pair(() => ({ coder }), { files });
  for (const { root: cwd, env } of [laptop, studio]) {
    const git = (...args) => execFileSync("git", args, { cwd, env });
    git("init", "-qb", "main");
    git("config", "user.name", "A");
    git("config", "user.email", "a@example.invalid");
    git("add", "-A");
    git("commit", "-qm", "Start");
  }
  const { thread_id: thread } = await studio.ask("change");
  await expect.poll(async () => (await studio.operation(thread)).open).toBe(false);
  await studio.sync.now();
  const { server } = studio.storage.store.sync.binding.get();
  await studio.sync.unbind();
  await laptop.reply({ thread, body: "Mine now.", machine: "laptop" });
  const land = () => studio.land({ thread, key: "land" });
  expect(await land()).toMatchObject({ outcome: "landed" });

  await studio.sync.bind({ servers: server.urls });
  await expect(land()).rejects.toThrow("runs on the machine laptop");
});

test("a chat whose owner is offline is withdrawn all the same", async () => {
  const { laptop, studio } = await pair(() => ({ coder: [gate(reply("late"))] }));
  const thread = await studio.start("coder");
  await studio.sync.now();
  await laptop.withdraw({ thread });
  await studio.sync.now();
  expect((await studio.wait({ thread })).outcome).toBe("withdrawn");
  expect(studio.storage.store.outbox.pending()).toEqual([]);
});

test("what a session commissions runs where the session does", async () => {
  const files = persona("coder", "nxs: {machine: studio}");
  const scripts = (name) => ({ ...answering(name), lead: [gate(reply("done"))] });
  const { laptop } = await pair(scripts, { files });
  const root = await laptop.start("lead");
  await laptop.until(root, "lead", "working");
  const lead = await laptop.as(root, "lead");
  await expect(sendTo(lead, "studio")).rejects.toMatchObject({ code: "people_only" });
  expect((await laptop.wait({ thread: await sendTo(lead) })).answer).toBe("from laptop");
});

test("a chat that is at work leaves a machine with no daemon once its session has stopped", async () => {
  const scripts = (name) =>
    name === "studio" ? answering(name) : { coder: [gate(reply("late"))] };
  const { laptop, studio } = await pair(scripts);
  await studio.goOnline();
  const thread = await laptop.start("coder");
  await laptop.until(thread, "coder", "working");
  await laptop.reply({ thread, body: "Go on there.", machine: "studio" });
  expect((await studio.wait({ thread })).answer).toBe("from studio");
});

test("a chat that is interrupted on one machine is resumed from another", async () => {
  const responses = [apiError(401), reply("resumed")];
  const { laptop, studio } = await pair(() => ({ coder: () => responses.shift() }));
  await studio.goOnline();
  const thread = await sendTo(laptop, "studio");
  expect((await laptop.wait({ thread })).outcome).toBe("interrupted");
  expect((await laptop.resume({ thread })).sessions).toHaveLength(1);
  expect((await laptop.wait({ thread })).answer).toBe("resumed");
});

test("a reply that is repeated with its key reaches another machine once", async () => {
  const { laptop, studio } = await pair();
  await studio.goOnline();
  const thread = await sendTo(laptop, "studio");
  await laptop.wait({ thread });
  await Promise.all([1, 2, 3].map(() => laptop.reply({ thread, body: "Again.", key: "k" })));
  await laptop.wait({ thread });
  const { messages } = await laptop.thread(thread);
  expect(messages.filter(({ body }) => body === "Again.")).toHaveLength(1);
});

test("a host stops a chat's commands when another process hears of its take-over", async () => {
  const { laptop, studio } = await pair(() => ({ coder: [bash("echo $$ > pid; sleep 600")] }));
  const thread = await studio.start("coder");
  const pid = await studio.pidIn("pid");
  await studio.sync.now();
  await laptop.withdraw({ thread });
  await pass({ storage: studio.storage, env: studio.env });
  await expect.poll(() => studio.isRunning(pid)).toBe(false);
});

test("the daily budget counts what trusted machines have spent, and `usage` does not", async () => {
  const options = { trust: false, files: { "nxs.yaml": "daily_budget: {tokens: 10}\n" } };
  const names = ["laptop", "studio", "server"];
  const { laptop, studio, server } = await startMachines(names, answering, options);
  await studio.trusts(laptop);
  await laptop.ask("coder");
  for (const machine of [laptop, studio, server]) await machine.sync.now();
  expect((await studio.ask("coder")).cause.code).toBe("daily_budget_reached");
  expect((await studio.usage()).operations).toEqual([]);
  expect((await server.ask("coder")).answer).toBe("from server");
});
