import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decide } from "@troupe/coordinator";
import { randomIds } from "@troupe/core";
import { temporaryFolder } from "@troupe/testing";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "./database.js";
import { tryLock } from "./index.js";
import { storeOn } from "./store.js";

function databaseFile() {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  return join(folder.path, "workspace.db");
}

const openStore = (file) => storeOn(openDatabase(file));

function open(file) {
  const store = openStore(file);
  onTestFinished(store.close);
  return store;
}

const coder = { handle: "coder", addressable: { humans: true }, declaration: { hash: "h" } };
const catalogue = {
  hash: "c",
  handles: ["coder"],
  settings: {},
  channels: [],
  channel: () => undefined,
  persona: () => coder,
};
const SEND = { type: "send", from: { kind: "person", name: "user" }, to: "coder", refs: {} };

function commit(store, before, command) {
  const { facts, state, effects, quoted } = decide(before, command, {
    now: 1,
    ids: randomIds,
    catalogue,
  });
  const stream = state.operation.id;
  const events = facts.map((fact) => ({
    id: randomIds("event"),
    stream,
    author: "a",
    at: 1,
    fact,
  }));
  store.write(() => {
    store.log.append(events);
    store.saveOperation({ before, after: state, events, effects, quoted });
  });
  return state;
}

test("another connection reads what was committed: state, log, message and effect", () => {
  const file = databaseFile();
  const body = "'); DROP TABLE messages; --\0é";
  const state = commit(open(file), undefined, { ...SEND, body });
  const { id } = state.operation;
  const other = open(file);
  expect(other.operations.load(id)).toEqual(state);
  expect(other.log.read(id)[0].fact.type).toBe("operation-opened");
  expect(other.messages.inThread(id)).toMatchObject([{ body }]);
  expect(other.outbox.pending()).toMatchObject([{ operation: id, effect: { kind: "run-turn" } }]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("a write that fails leaves nothing, in the file or in memory", () => {
  const store = open(databaseFile());
  const state = commit(store, undefined, { ...SEND, body: "one" });
  const { id } = state.operation;
  const failing = () => {
    commit(store, state, { type: "reply", from: SEND.from, thread: id, body: "two" });
    throw new Error("cut off");
  };
  expect(() => store.write(failing)).toThrow("cut off");
  expect(store.operations.load(id)).toEqual(state);
  expect(store.messages.inThread(id)).toHaveLength(1);
});

test.each([
  ["database_too_new", (file) => openStore(file).close(), "PRAGMA user_version = 9999"],
  ["foreign_database", () => {}, "CREATE TABLE theirs (x)"],
])("refuses with %s and leaves the file as it is", (code, prepare, statement) => {
  const file = databaseFile();
  prepare(file);
  new Sqlite(file).exec(statement).close();
  const before = readFileSync(file);
  expect(() => openStore(file)).toThrow(expect.objectContaining({ code }));
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("a lock has one holder at a time", () => {
  const file = databaseFile();
  const first = tryLock(file);
  expect(tryLock(file)).toBeUndefined();
  first.release();
  const second = tryLock(file);
  expect(second).toBeDefined();
  second.release();
});

test("a follower of the outbox hears of its own writes, of undone ones and of another connection's", () => {
  const file = databaseFile();
  const [store, other] = [open(file), open(file)];
  const follower = store.outbox.follow();
  const known = new Set();
  function keys() {
    for (const [key, queued] of follower.next(known)) queued ? known.add(key) : known.delete(key);
    return [...known];
  }
  const adding = (key, removed = []) => ({ added: [{ key, kind: "adopt" }], removed });
  expect(keys()).toEqual([]);

  store.outbox.change("t", adding("own"));
  expect(keys()).toEqual(["own"]);
  const failing = () => {
    store.outbox.change("t", adding("undone", ["own"]));
    expect(keys()).toEqual(["undone"]);
    throw new Error("cut off");
  };
  expect(() => store.write(failing)).toThrow("cut off");
  expect(keys()).toEqual(["own"]);
  other.outbox.change("t", adding("theirs", ["own"]));
  expect(keys()).toEqual(["theirs"]);
});

test("a denied host is kept once for its operation", () => {
  const { deniedHosts } = open(databaseFile());
  for (const [at, host] of ["b.test", "a.test", "b.test"].entries())
    deniedHosts.add("t_1", host, at);
  expect(["t_1", "t_2"].map(deniedHosts.of)).toEqual([["b.test", "a.test"], []]);
});

test("a spec can be read in the commit that adds it, also after other work was undone", () => {
  const store = open(databaseFile());
  const spec = { system: { layers: "You are the coder." } };
  const fail = () => {
    store.specs.add("undone", "second", spec);
    throw new Error("Refused");
  };
  store.write(() => {
    store.specs.add("kept", "first", spec);
    expect(() => store.write(fail)).toThrow("Refused");
    expect(store.specs.get("kept")).toEqual({ token: "first", spec });
    store.specs.add("last", "third", spec);
    expect(store.specs.get("last")).toEqual({ token: "third", spec });
  });
  expect(["first", "second", "third"].map(store.specs.sessionOf)).toEqual([
    "kept",
    undefined,
    "last",
  ]);
});
