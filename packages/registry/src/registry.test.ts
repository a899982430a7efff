import { expect, test } from "vitest";
import { registryOf } from "./index.js";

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
