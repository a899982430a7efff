import { expect, test } from "vitest";
import { measure, median } from "./measure.mjs";

test("the median ignores an outlier, and lies between the middle two of an even count", () => {
  expect(median([100, 9, 10])).toBe(10);
  expect(median([100, 9, 10, 20])).toBe(15);
});

test("tasks take turns, after two rounds of warming up", async () => {
  const calls = [];
  await measure([() => calls.push("a"), () => calls.push("b")], 1);
  expect(calls.join("")).toBe("ababab");
});
