import assert from "node:assert/strict";
import { test } from "node:test";
import { splitBill } from "../src/split-bill.js";

test("an even bill gives equal shares", () => {
  assert.deepEqual(splitBill(900, 3), [300, 300, 300]);
});

test("no cent of an uneven bill is lost", () => {
  assert.deepEqual(splitBill(1001, 3), [334, 334, 333]);
});
