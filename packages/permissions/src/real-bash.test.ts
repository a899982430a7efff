import { expect, it } from "vitest";
import { awkwardLines, runInBash } from "./bash.fixture.js";
import { checkShell, soleCommand } from "./index.js";

const lines = awkwardLines(1, 2500);

it("gives a sole command the arguments and input that bash gives it", () => {
  const sole = lines.filter((line) => soleCommand(line) !== undefined);
  expect(sole.length).toBeGreaterThan(500);
  runInBash(sole).forEach((actual, index) => {
    const { words, stdin = "" } = soleCommand(sole[index]);
    expect({ words, stdin, marked: false }, JSON.stringify(sole[index])).toEqual(actual);
  });
}, 60_000);

it("approves no line in which bash runs a command that has no rule", () => {
  const access = { rules: ["Bash(show:*)"], mode: "default" };
  const suspects = lines.filter((line) => line.includes("mark"));
  const results = runInBash(suspects);
  const running = suspects.filter((_, index) => results[index].marked);
  expect(running.length).toBeGreaterThan(100);
  expect(running.filter((line) => checkShell(access, line, () => false).allowed)).toEqual([]);
}, 60_000);
