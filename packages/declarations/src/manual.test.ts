import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadAll } from "./team.fixture.js";

const NAMED_FENCE = /^```\w+ (\S+)\n(.*?)^```$/gms;

test.each([
  "personas",
  "writing-declarations",
  "settings",
  "budgets",
  "runtimes",
  "mcp-tools",
  "library",
])("the files that the page %s shows load without a warning", async (topic) => {
  const page = readFileSync(new URL(`../../../docs/${topic}.md`, import.meta.url), "utf8");
  const files = [...page.matchAll(NAMED_FENCE)].map(([, name, text]) => [name, text]);
  expect(files).not.toEqual([]);
  expect((await loadAll(Object.fromEntries(files))).diagnostics).toEqual([]);
});
