import { expect, test } from "vitest";
import { openDatabase } from "../database.js";
import { transactionsOn } from "./transactions.js";

function withNotes() {
  const { write, read, notes } = transactionsOn(openDatabase(":memory:"));
  const { set: note, once } = notes();
  return { write, read, note, noted: (key) => once(key, () => undefined) };
}

test("a note lasts for its transaction, and no longer", () => {
  const { write, read, note, noted } = withNotes();
  note("outside", "any");
  write(() => {
    write(() => note("key", "value"));
    expect([noted("key"), noted("outside")]).toEqual(["value", undefined]);
  });
  expect(read(() => noted("key"))).toBeUndefined();
});

test("a note goes with the work that is undone", () => {
  const { write, note, noted } = withNotes();
  const failing = () => {
    note("key", "value");
    throw new Error("undone");
  };
  write(() => {
    expect(() => write(failing)).toThrow("undone");
    expect(noted("key")).toBeUndefined();
  });
});

test("buffered items are written once, whatever nested work flushed or undid them", () => {
  const db = openDatabase(":memory:");
  db.$client.exec("CREATE TABLE names (name)");
  const stored = () => db.$client.prepare("SELECT name FROM names").pluck().all();
  const { write, buffer } = transactionsOn(db);
  const items = buffer((names) => {
    for (const name of names) db.$client.prepare("INSERT INTO names VALUES (?)").run(name);
  });
  const failing = () => {
    items.add("undone");
    items.flush();
    expect(stored()).toEqual(["first", "undone"]);
    throw new Error("refused");
  };
  write(() => {
    items.add("first");
    expect(stored()).toEqual([]);
    expect(() => write(failing)).toThrow("refused");
    write(() => items.add("second"));
  });
  expect(stored()).toEqual(["first", "second"]);
});
