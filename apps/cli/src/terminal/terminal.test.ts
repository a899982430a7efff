import fc from "fast-check";
import { expect, test } from "vitest";
import { createTerminal } from "./terminal.js";
import { oneLine, red } from "./text.js";

function capture(method, value, { isTTY = false, env = {} } = {}) {
  let output = "";
  const sink = { isTTY, write: (chunk) => (output += chunk) };
  createTerminal(sink, sink, env)[method](value);
  return output;
}

test("no control character passes, and JSON still reads back exactly", () => {
  const unit = fc.integer({ min: 0, max: 0xff }).map((code) => String.fromCharCode(code));
  const property = fc.property(fc.string({ unit }), (text) => {
    for (const method of ["out", "err", "json"]) {
      expect(capture(method, text).replace(/[\t\n]/g, "")).not.toMatch(/\p{Cc}/u);
    }
    expect(JSON.parse(capture("json", text))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test("CRLF is a line end, while a lone CR and a direction override are shown", () => {
  expect(capture("out", "a\r\nb\rc\u202ed")).toBe("a\nb\\u000dc\\u202ed\n");
});

test("colour appears only on a terminal that wants it, and only our own", () => {
  const text = red("\x1b[0m");
  expect(capture("out", text, { isTTY: true })).toBe("\x1b[31m\\u001b[0m\x1b[39m\n");
  expect(capture("out", text)).toBe("\\u001b[0m\n");
  expect(capture("out", text, { isTTY: true, env: { NO_COLOR: "1" } })).toBe("\\u001b[0m\n");
});

test("a shortened line keeps its characters whole", () => {
  expect(oneLine("😀😀😀", 3)).toBe("😀😀😀");
  expect(oneLine("😀😀😀😀", 3)).toBe("😀😀…");
});
