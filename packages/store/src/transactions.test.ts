import { expect, test } from "vitest";
import { openDatabase } from "./database.js";
import { transactionsOn } from "./transactions.js";

test("a note lasts for its transaction, and no longer", () => {
  const { write, read, note, noted } = transactionsOn(openDatabase(":memory:"));
  note("outside", "any");
  write(() => {
    write(() => note("key", "value"));
    expect([noted("key"), noted("outside")]).toEqual(["value", undefined]);
  });
  expect(read(() => noted("key"))).toBeUndefined();
});

test("a note goes with the work that is undone", () => {
  const { write, note, noted } = transactionsOn(openDatabase(":memory:"));
  const failing = () => {
    note("key", "value");
    throw new Error("undone");
  };
  write(() => {
    expect(() => write(failing)).toThrow("undone");
    expect(noted("key")).toBeUndefined();
  });
});
