import fc from "fast-check";
import { expect, test } from "vitest";
import { cutQuotes, cutQuotesFromJson, restoreQuotes } from "./quotes.js";

test("any text comes back whole, whichever of the bodies it holds and in whatever order", () => {
  const words = fc.array(fc.string({ minLength: 1, maxLength: 4, unit: "binary" }), {
    maxLength: 12,
  });
  const property = fc.property(words, fc.array(fc.nat(15)), (bodies, picks) => {
    const whole = picks.map((pick) => bodies[pick] ?? "-").join("");
    const { text, quotes } = cutQuotes(
      whole,
      bodies.map((text, seq) => ({ seq, text })),
    );
    expect(restoreQuotes(text, quotes, (seq) => bodies[seq])).toBe(whole);
  });
  fc.assert(property, { seed: 1 });
});

test("any value comes back as the same JSON, wherever in it the bodies stand", () => {
  const bodies = fc.array(fc.string({ minLength: 24, maxLength: 30, unit: "binary" }), {
    maxLength: 4,
  });
  const around = fc.constantFrom("", '"', "\\", "\n", "\ud83c", "\udfad", "\0");
  const fields = fc.array(fc.array(fc.tuple(around, fc.nat(4))));
  const property = fc.property(bodies, fields, (texts, picks) => {
    const value = picks.map((parts) => ({
      text: parts.map(([it, n]) => it + (texts[n] ?? "")).join(""),
    }));
    const { text, quotes } = cutQuotesFromJson(
      value,
      texts.map((text, seq) => ({ seq, text })),
    );
    const inJson = (seq) => JSON.stringify(texts[seq]).slice(1, -1);
    expect(restoreQuotes(text, quotes, inJson)).toBe(JSON.stringify(value));
  });
  fc.assert(property, { seed: 1 });
});

test("each of many calls loses its body", () => {
  const bodies = Array.from({ length: 20 }, (_, seq) => ({
    seq,
    text: `${seq}: a body of "some"\nlength.`,
  }));
  const { text } = cutQuotesFromJson(
    bodies.map(({ text }) => `send ${text}`),
    bodies,
  );
  expect(JSON.parse(text)).toEqual(Array(20).fill("send "));
});

test("bodies that come in the order given are all cut out", () => {
  const bodies = [
    { seq: 7, text: "first" },
    { seq: 8, text: "absent" },
    { seq: 9, text: "second" },
  ];
  expect(cutQuotes("<first> and <second>", bodies)).toEqual({
    text: "<> and <>",
    quotes: [
      [1, 7],
      [8, 9],
    ],
  });
});
