import { FORMAT } from "@troupe/store";
import { machineKey, packParcel, sealFrame, split } from "@troupe/sync/fixtures";
import { newHub } from "@troupe/sync/memory-relay";
import { expect, test, vi } from "vitest";
import { reply } from "../chat/team.fixture.js";
import { startMachine, startMachines } from "./machines.fixture.js";

vi.mock("@troupe/sync/nats", () => import("@troupe/sync/memory-relay"));

const scripts = () => ({ coder: () => reply("done") });
const pair = () => startMachines(["laptop", "studio"], scripts);
const keysOn = async ({ memory }) => (await memory.list()).memories.map(({ key }) => key);

async function remember(machine, ...keys) {
  for (const key of keys) await machine.memory.remember({ key, text: `About ${key}.` });
  await machine.sync.now();
}

/** Publishes as another copy on that machine would. */
function publishAs({ env }, hub, parcel, format = FORMAT) {
  const frame = {
    workspace: "acme/app",
    copy: "other",
    number: 1,
    ...split(packParcel(parcel, format))[0],
  };
  hub.messages.push(sealFrame(machineKey(env), frame));
}

test("binding publishes the history, but no transcript or token", async () => {
  const hub = newHub();
  const [laptop, studio] = [
    await startMachine(hub, "laptop", scripts()),
    await startMachine(hub, "studio", scripts()),
  ];
  const { thread_id: thread, session } = await laptop.ask("coder");
  for (let n = 0; n < 70; n++) await laptop.board.create({ title: `Item ${n}` });
  await studio.trusts(laptop);
  await laptop.bind();
  await studio.bind();
  expect(await studio.bodies(thread)).toEqual(["Do it.", "done"]);
  expect((await studio.board.list()).items).toHaveLength(70);
  const sent = hub.messages.map((text) => atob(JSON.parse(text.split("\n")[2]).data)).join();
  expect(sent).toContain("Item 69");
  expect(sent).not.toContain("nxc reply");
  expect(sent).not.toContain(laptop.storage.store.specs.get(session).token);
});

test("an altered message is reported and leaves a gap, which holds back the rest until it is sent again", async () => {
  const { hub, laptop, studio } = await pair();
  await remember(laptop, "a", "b", "c");
  hub.messages.splice(-2, 1, hub.messages.at(-2).replace('"last":true', '"last":false'));
  const { problems } = await studio.sync.now();
  expect(problems.map(({ code }) => code)).toEqual(["bad_signature", "sync_gap"]);
  expect(await keysOn(studio)).toEqual(["a"]);
  expect((await studio.status()).warnings).toMatchObject([{ code: "sync_gap" }]);

  await laptop.sync.now({ resend: true });
  expect((await studio.sync.now()).problems).toEqual([]);
  expect(await keysOn(studio)).toEqual(["a", "b", "c"]);
});

test("work goes on while the server is down, and a server that has lost its stream is given all again", async () => {
  const { hub, laptop, studio } = await pair();
  await remember(laptop, "a");
  hub.down = true;
  const { thread_id: thread, answer } = await laptop.ask("coder");
  expect(answer).toBe("done");
  await expect(laptop.sync.now()).rejects.toMatchObject({ code: "server_unreachable" });
  Object.assign(hub, { down: false, stream: "second", messages: [] });
  expect((await laptop.sync.now()).problems).toEqual([]);
  await studio.sync.now();
  expect(await keysOn(studio)).toEqual(["a"]);
  expect(await studio.bodies(thread)).toEqual(["Do it.", "done"]);
});

test.each([
  ["newer_format", FORMAT + 1],
  ["unreadable_event", FORMAT],
])("%s is reported, and not guessed at", async (code, format) => {
  const { hub, laptop, studio } = await pair();
  const event = { id: "e_1", author: "user", at: 1, fact: { type: "memory-folded" } };
  publishAs(laptop, hub, { kind: "edit", event }, format);
  expect((await studio.sync.now()).problems).toMatchObject([{ code }]);
  expect((await studio.sync.now()).problems).toMatchObject([{ code }]);
});

test("a machine that does not own a chat cannot write in it", async () => {
  const { hub, laptop, studio } = await pair();
  const { thread_id: thread } = await studio.ask("coder");
  const previous = studio.storage.store.operations.versionOf(thread);
  const fact = { type: "thread-closed", thread, as: "withdrawn" };
  const events = [{ id: "e_1", author: "user", at: 1, fact }];
  publishAs(laptop, hub, { kind: "commit", operation: thread, previous, events });
  expect((await studio.sync.now()).problems).toMatchObject([{ code: "invalid_event" }]);
  expect((await studio.thread(thread)).state).toBe("answered");
});

test("a database that is older than what it has published stops publishing", async () => {
  const { hub, laptop } = await pair();
  const { copy, frames } = laptop.storage.store.sync.binding.get();
  const event = {
    id: "e_1",
    author: "user",
    at: 1,
    fact: { type: "memory-forgotten", key: "a", tick: 1 },
  };
  const [piece] = split(packParcel({ kind: "edit", event }, FORMAT));
  hub.messages.push(
    sealFrame(machineKey(laptop.env), {
      workspace: "acme/app",
      copy,
      number: frames + 1,
      ...piece,
    }),
  );
  await laptop.memory.remember({ text: "Written after the restore." });
  expect(await laptop.sync.now()).toMatchObject({
    published: 0,
    problems: [{ code: "database_rewound" }],
  });
});

test.each([
  ["invalid_server", { servers: ["http://hub"] }],
  ["invalid_server", { servers: [] }],
  ["password_in_url", { servers: ["nats://me:secret@hub"] }],
  ["plain_text_with_tls", { plainText: true, tlsCa: "ca.pem" }],
  ["invalid_replicas", { replicas: 0 }],
  ["invalid_machine_name", { machineName: "two words" }],
  ["server_unreachable", {}],
])("a bind that fails with %s stores nothing", async (code, request) => {
  const hub = Object.assign(newHub(), { down: true });
  const { sync } = await startMachine(hub, "laptop", scripts());
  await expect(sync.bind({ servers: [hub.url], ...request })).rejects.toMatchObject({ code });
  await expect(sync.now()).rejects.toMatchObject({ code: "not_bound" });
});

test("two machines that import one file and write on its items end with one board", async () => {
  const { laptop, studio } = await pair();
  const list = "- [ ] a\n- [ ] b";
  const [a, b] = (await laptop.board.import(list)).created;
  await laptop.board.close(a.id);
  await laptop.board.update(b.id, { dod: "Tested." });
  await laptop.board.addNote(b.id, "One.");
  await studio.board.import(list);
  await studio.board.addMention(b.id, a.id);
  await studio.board.addNote(b.id, "Two.");
  for (const machine of [laptop, studio, laptop]) await machine.sync.now();
  expect((await studio.board.list()).items).toMatchObject([{ dod: "Tested.", mentions: [a.id] }]);
  const shown = await studio.board.show(b.id);
  expect(shown.notes.map(({ text }) => text).sort()).toEqual(["One.", "Two."]);
  expect(await laptop.board.show(b.id)).toEqual(shown);
});

/** Loses the stream once, as the relay uses that member of it, and has another process of the machine find out. */
function loseStreamAt(member, hub, { storage }) {
  hub.messages = new Proxy(hub.messages, {
    get(messages, key) {
      if (key !== member) return messages[key];
      Object.assign(hub, { stream: "second", messages: [] });
      const startOver = { stream: "second", read: 0, published: 0, frames: 0 };
      storage.write(({ sync }) => sync.binding.update(startOver));
      return messages[key];
    },
  });
}

test("what went to a stream as it was lost is published again", async () => {
  const hub = newHub();
  const laptop = await startMachine(hub, "laptop", scripts());
  loseStreamAt("push", hub, laptop);
  await laptop.bind();
  expect(hub.messages).toHaveLength(1);
});

test("a stream that is lost as it is read is read again from its start", async () => {
  const { hub, laptop, studio } = await pair();
  await remember(laptop, "one");
  loseStreamAt(`${hub.messages.length - 1}`, hub, studio);
  await studio.sync.now();
  expect(studio.storage.store.sync.binding.get().read).toBe(0);
});

test("a stream that loses its end as it is read is an outage, and the pass is made again", async () => {
  const { hub, laptop, studio } = await pair();
  await remember(laptop, "one");
  const last = hub.messages.length - 1;
  Object.defineProperty(hub.messages, last, {
    get: () => void Object.assign(hub.messages, { length: last }),
  });
  expect((await studio.sync.now()).problems).toEqual([]);
});
