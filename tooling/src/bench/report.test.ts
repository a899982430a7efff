import { expect, test } from "vitest";
import { holds, lineOf } from "./report.mjs";

const beside = { name: "a peer", value: 10 };

test.each([
  [{ value: 49, beside, limit: { times: 5 } }, true],
  [{ value: 51, beside, limit: { times: 5 } }, false],
  [{ value: 10, beside, limit: { times: 1 } }, false],
  [{ value: 299, beside, limit: { under: 300 } }, true],
  [{ value: 301, limit: { under: 300 } }, false],
  [{ value: Number.NaN, limit: { under: 300 } }, false],
  [{ value: 1, limit: { times: 5 } }, false],
  [{ value: 1000, beside }, true],
])("whether %j holds: %s", (figure, expected) => {
  expect(holds({ work: "", ...figure })).toBe(expected);
});

test("a miss stands out in the table", () => {
  expect(lineOf("hops", { work: "a hop", value: 12.345, beside, limit: { times: 1 } })).toBe(
    "| hops | a hop | 12.3 ms | a peer: 10 ms | 1.23× | 1× | **no** |",
  );
});
