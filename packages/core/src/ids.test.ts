import { afterEach, expect, test, vi } from "vitest";
import { randomIds } from "./ids.js";

afterEach(() => vi.useRealTimers());

test("events' ids sort as their times do, and differ within one millisecond", () => {
  const ids = Array.from({ length: 2000 }, (_, n) => {
    vi.setSystemTime(1_800_000_000_000 + n);
    return randomIds("event");
  });
  expect(ids.toSorted()).toEqual(ids);
  expect(ids[0]).toMatch(/^e_[0-9a-hjkmnp-tv-z]{22}$/);
  const atOnce = Array.from({ length: 3000 }, () => randomIds("event"));
  expect(new Set(atOnce).size).toBe(3000);
  expect(atOnce.every(({ length }) => length === ids[0].length)).toBe(true);
});
