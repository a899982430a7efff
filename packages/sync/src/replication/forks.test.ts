import { join } from "node:path";
import { busySessions, rootOf, sessionOf } from "@troupe/coordinator";
import { temporaryFolder } from "@troupe/testing";
import { dispatch, runsElsewhere, validTeam, withRules, workspaceAt } from "@troupe/workspace";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { untilStopped } from "../border/cut-off.js";
import { persona } from "../border/neighbours.fixture.js";
import { machineKey } from "../identity/keys.js";
import { takeOver } from "../machines/route.js";
import { machineIdOf } from "../wire/keys.js";
import { adopt } from "./adopt.js";
import { newHub, openRelay } from "./memory-relay.fixture.js";
import { giveOrder } from "./orders.js";
import { publish } from "./publish.js";
import { pull } from "./pull.js";

const from = { kind: "person", name: "user" };

/** Bound machines that trust each other, with no hosts. Ids count up, so that a seed repeats a run. */
function machinesIn(folder, count) {
  let minted = 0;
  const ids = (kind) => `${kind[0]}_${(++minted * 7919) % 100_003}`;
  const machines = Array.from({ length: count }, (_, n) => {
    folder.write(
      Object.fromEntries(
        Object.entries(persona("coder")).map(([name, text]) => [`${n}/${name}`, text]),
      ),
    );
    const root = join(folder.path, `${n}`);
    const { storage, declarations, env } = workspaceAt(root, { HOME: join(root, "home") }, { ids });
    const signer = machineKey(env);
    return Object.assign(storage, { declarations, signer, id: machineIdOf(signer.key) });
  });
  for (const storage of machines) {
    storage.write(({ sync, trust }) => {
      sync.binding.create({
        copy: "c",
        machine: storage.id,
        workspace: "a/b",
        server: { urls: [] },
      });
      for (const { id, signer } of machines)
        trust.put({ kind: "machine", id, key: signer.key, since: 0 });
    });
  }
  return machines;
}

function startMachines(count) {
  const folder = temporaryFolder();
  const machines = machinesIn(folder, count);
  onTestFinished(() => {
    for (const storage of machines) storage.close();
    folder.remove();
  });
  return machines;
}

async function openChat(storage) {
  const { declarations } = storage;
  const catalogue = await withRules(declarations, await validTeam(declarations));
  const send = { type: "send", from, to: "coder", body: "Do it.", refs: {} };
  return dispatch(storage, catalogue, send).state.operation.id;
}

async function work(storage, thread) {
  await adopt({ storage, declarations: storage.declarations }, thread);
  const state = storage.store.operations.load(thread);
  if (!rootOf(state).session) return;
  const { id: session, turn, phase } = sessionOf(state, rootOf(state).session);
  if (phase !== "queued") return;
  dispatch(storage, thread, { type: "start-turn", session, turn });
  dispatch(storage, thread, {
    type: "reply",
    from: { kind: "session", session, name: "coder" },
    body: "done",
  });
  dispatch(storage, thread, { type: "end-turn", session, turn, outcome: { kind: "ended" } });
}

async function move(kind, storage, other, thread) {
  const away = runsElsewhere(storage.store, thread);
  const reply = { type: "reply", from, thread, body: kind };
  if (kind === "work" && !away) await work(storage, thread);
  if (kind === "reply") (away ? giveOrder : dispatch)(storage, thread, reply);
  if (kind === "move" && away) takeOver(storage, thread, reply);
  if (kind === "move" && !away && other !== storage)
    dispatch(storage, thread, { ...reply, machine: other.id });
}

function viewOf({ store }, thread) {
  const events = store.log.withLost(thread).map(({ id, lost }) => `${id} ${lost}`);
  const messages = store.messages.inThread(thread).map(({ id }) => id);
  return { state: store.operations.load(thread), messages, events: events.sort() };
}

test("machines agree on a chat and on its one owner, whatever order its commits arrive in", async () => {
  const machine = fc.nat(2);
  const kind = fc.constantFrom("sync", "sync", "work", "reply", "move", "move");
  const moves = fc.array(fc.tuple(kind, machine, machine), { minLength: 12, maxLength: 24 });
  const ranks = fc.array(fc.nat(), { minLength: 200, maxLength: 200 });
  let overruled = 0;

  const property = fc.asyncProperty(moves, ranks, async (moves, ranks) => {
    const folder = temporaryFolder();
    const [observer, ...machines] = machinesIn(folder, 4);
    try {
      const hub = newHub();
      const relay = await openRelay({ urls: [hub.url] });
      const sync = async (storage) => {
        await pull(storage, relay);
        await publish(storage, relay, storage.signer);
      };
      const thread = await openChat(machines[0]);
      for (const storage of machines) await sync(storage);
      for (const [kind, n, other] of moves) {
        if (kind === "sync") await sync(machines[n]);
        else await move(kind, machines[n], machines[other], thread);
      }
      for (let round = 0; round < 4; round++) for (const storage of machines) await sync(storage);

      const shuffled = hub.messages
        .map((text, n) => ({ text, rank: ranks[n] }))
        .sort((a, b) => a.rank - b.rank);
      hub.messages = [];
      for (const { text } of shuffled) {
        hub.messages.push(text);
        await pull(observer, relay);
      }

      const expected = viewOf(observer, thread);
      for (const storage of machines) expect(viewOf(storage, thread)).toEqual(expected);
      for (const { store } of [observer, ...machines]) {
        expect(store.sync.problems.all()).toEqual([]);
        expect(store.sync.orders.pending()).toEqual([]);
        if (runsElsewhere(store, thread)) expect(store.outbox.pending()).toEqual([]);
      }
      expect(machines.filter(({ store }) => !runsElsewhere(store, thread))).toHaveLength(1);
      overruled += expected.events.filter((event) => event.endsWith("true")).length;
    } finally {
      for (const storage of [observer, ...machines]) storage.close();
      folder.remove();
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 12, endOnFailure: true });
  expect(overruled).toBeGreaterThan(0);
});

test("an order that only a losing history had carried out is carried out by the new owner", async () => {
  const machines = startMachines(3);
  const [owner, asker, offline] = machines;
  const relay = await openRelay({ urls: [newHub().url] });
  const sync = async (...storages) => {
    for (const storage of storages) {
      await pull(storage, relay);
      await publish(storage, relay, storage.signer);
    }
  };
  const thread = await openChat(owner);
  await sync(owner, asker, offline);
  const reply = (body) => ({ type: "reply", from, thread, body });
  const bodies = ({ store }) => store.messages.inThread(thread).map(({ body }) => body);

  giveOrder(asker, thread, reply("The order."));
  await sync(asker, owner, asker);
  expect(bodies(asker)).toContain("The order.");

  takeOver(offline, thread, reply("Mine now."));
  await work(offline, thread);
  dispatch(offline, thread, { ...reply("Yours now."), machine: asker.id });
  await sync(offline, asker);
  await work(asker, thread);
  await sync(asker, owner, offline);

  expect(runsElsewhere(asker.store, thread)).toBe(false);
  for (const storage of machines) {
    expect(bodies(storage)).toContain("Yours now.");
    expect(bodies(storage).filter((body) => body === "The order.")).toHaveLength(1);
  }
});

test("ending a trust does not wait for a session that another machine has taken over", async () => {
  const [storage, other] = startMachines(2);
  const relay = await openRelay({ urls: [newHub().url] });
  const thread = await openChat(storage);
  await publish(storage, relay, storage.signer);
  await pull(other, relay);
  takeOver(other, thread, { type: "reply", from, thread, body: "Mine now." });
  await adopt({ storage: other, declarations: other.declarations }, thread);
  const { id: session, turn } = [...other.store.operations.load(thread).sessions.values()].at(-1);
  dispatch(other, thread, { type: "start-turn", session, turn });
  await publish(other, relay, other.signer);
  await pull(storage, relay);

  expect(busySessions(storage.store.operations.load(thread).sessions)).toHaveLength(1);
  const host = { attend: async () => ({}), isClearing: async () => false };
  await expect(untilStopped({ storage, host }, [thread])).resolves.toBeUndefined();
});
