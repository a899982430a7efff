import { join } from "node:path";
import { rootOf, sessionOf } from "@troupe/coordinator";
import { machineIdOf } from "@troupe/sync";
import { temporaryFolder } from "@troupe/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { persona } from "../chat/team.fixture.js";
import { machineKey } from "../identity/keys.js";
import { soundTeam, withRules } from "../team/read.js";
import { dispatch } from "../workspace/dispatch.js";
import { Site } from "../workspace/site.js";
import { adopt } from "./adopt.js";
import { runsElsewhere } from "./binding.js";
import { newHub, openRelay } from "./memory-relay.fixture.js";
import { giveOrder } from "./orders.js";
import { publish } from "./publish.js";
import { pull } from "./pull.js";
import { takeOver } from "./route.js";

const from = { kind: "person", name: "user" };

/** Bound machines that trust each other, with no hosts. Ids count up, so that a seed repeats a run. */
function sitesIn(folder, count) {
  let minted = 0;
  const ids = (kind) => `${kind[0]}_${(++minted * 7919) % 100_003}`;
  const sites = Array.from({ length: count }, (_, n) => {
    folder.write(
      Object.fromEntries(
        Object.entries(persona("coder")).map(([name, text]) => [`${n}/${name}`, text]),
      ),
    );
    const root = join(folder.path, `${n}`);
    const site = new Site(root, { HOME: join(root, "home") }, undefined, ids);
    const signer = machineKey(site.env);
    return Object.assign(site, { signer, id: machineIdOf(signer.key) });
  });
  for (const site of sites) {
    site.write(({ sync, trust }) => {
      sync.binding.create({ copy: "c", machine: site.id, workspace: "a/b", server: { urls: [] } });
      for (const { id, signer } of sites)
        trust.put({ kind: "machine", id, key: signer.key, since: 0 });
    });
  }
  return sites;
}

async function work(site, thread) {
  await adopt(site, thread);
  const state = site.store.operations.load(thread);
  if (!rootOf(state).session) return;
  const { id: session, turn, phase } = sessionOf(state, rootOf(state).session);
  if (phase !== "queued") return;
  dispatch(site, thread, { type: "start-turn", session, turn });
  dispatch(site, thread, {
    type: "reply",
    from: { kind: "session", session, name: "coder" },
    body: "done",
  });
  dispatch(site, thread, { type: "end-turn", session, turn, outcome: { kind: "ended" } });
}

async function move(kind, site, other, thread) {
  const away = runsElsewhere(site.store, thread);
  const reply = { type: "reply", from, thread, body: kind };
  if (kind === "work" && !away) await work(site, thread);
  if (kind === "reply") (away ? giveOrder : dispatch)(site, thread, reply);
  if (kind === "move" && away) takeOver(site, thread, reply);
  if (kind === "move" && !away && other !== site)
    dispatch(site, thread, { ...reply, machine: other.id });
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
    const [observer, ...sites] = sitesIn(folder, 4);
    try {
      const hub = newHub();
      const relay = await openRelay({ urls: [hub.url] });
      const sync = async (site) => {
        await pull(site, relay);
        await publish(site, relay, site.signer);
      };
      const catalogue = await withRules({ site: sites[0], options: {} }, await soundTeam(sites[0]));
      const send = { type: "send", from, to: "coder", body: "Do it.", refs: {} };
      const thread = dispatch(sites[0], catalogue, send).state.operation.id;
      for (const site of sites) await sync(site);
      for (const [kind, n, other] of moves) {
        if (kind === "sync") await sync(sites[n]);
        else await move(kind, sites[n], sites[other], thread);
      }
      for (let round = 0; round < 4; round++) for (const site of sites) await sync(site);

      const shuffled = hub.messages
        .map((text, n) => ({ text, rank: ranks[n] }))
        .sort((a, b) => a.rank - b.rank);
      hub.messages = [];
      for (const { text } of shuffled) {
        hub.messages.push(text);
        await pull(observer, relay);
      }

      const expected = viewOf(observer, thread);
      for (const site of sites) expect(viewOf(site, thread)).toEqual(expected);
      for (const { store } of [observer, ...sites]) {
        expect(store.sync.problems.all()).toEqual([]);
        expect(store.sync.orders.pending()).toEqual([]);
        if (runsElsewhere(store, thread)) expect(store.outbox.pending()).toEqual([]);
      }
      expect(sites.filter(({ store }) => !runsElsewhere(store, thread))).toHaveLength(1);
      overruled += expected.events.filter((event) => event.endsWith("true")).length;
    } finally {
      for (const site of [observer, ...sites]) site.close();
      folder.remove();
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 12, endOnFailure: true });
  expect(overruled).toBeGreaterThan(0);
});
