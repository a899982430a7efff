import { expect, test } from "vitest";
import { freezeRule, registryOf, thawRule } from "./index.js";

const subjects = ["house/review.code", "review.code", "review.docs", "guest/plan.work"];
const registry = registryOf({ rules: new Map(subjects.map((subject) => [subject, { subject }])) });

test.each([
  ["review.code", "house", "house/review.code"],
  ["review.code", undefined, "review.code"],
  ["review.docs", "house", "review.docs"],
  ["guest/plan.work", "house", "guest/plan.work"],
  ["plan.work", "house", undefined],
])("%s inside %s is %s", (subject, namespace, meant) => {
  expect(registry.rule(subject, namespace)?.subject).toBe(meant);
});

test("a subject that lacks its namespace is told the full one", () => {
  expect(() => registry.requireRule("plan.work")).toThrow('Did you mean "guest/plan.work"?');
});

test("a snapshot is stored once, and keeps a layout that the rule's hash is blind to", () => {
  const stored = new Map();
  const blobs = {
    keep: (key, content) => stored.set(key, content()),
    get: (key) => stored.get(key),
  };
  const bodies = ["a b", "a\nb", "a b"];
  const keys = bodies.map((body) => freezeRule(blobs, { subject: "plan.x", hash: "same", body }));
  expect(keys.map((key) => thawRule(blobs, key).body)).toEqual(bodies);
  expect(stored.size).toBe(2);
});
