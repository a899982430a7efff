import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "./duration.js";

test.each([
  ["90s", 90_000],
  ["1.5h", 5_400_000],
  ["1h 30m", 5_400_000],
  [" 2 w ", 1_209_600_000],
  ["", undefined],
  ["10", undefined],
  ["-5s", undefined],
  ["5ms", undefined],
  ["soon", undefined],
])("reads the duration %j", (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each([
  [-5, "0s"],
  [999, "999ms"],
  [1999, "1s"],
  [185_000, "3m 5s"],
  [3_605_000, "1h"],
  [187_260_000, "2d 4h"],
])("shows %i ms as %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});
