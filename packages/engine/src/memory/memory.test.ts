import { lstatSync, mkdirSync, readFileSync, rmdirSync, symlinkSync } from "node:fs";
import { POINTER } from "@troupe/memory";
import { expect, test } from "vitest";
import { refusal, workspaceWith } from "../edits/workspace.fixture.js";

const keys = async (list) => (await list).memories.map(({ key }) => key);

test("remembering a key again replaces its text and keeps its category", async () => {
  const { memory } = await workspaceWith();
  await memory.remember({ key: "db", text: "MySQL", category: "decision" });
  await memory.remember({ key: "db", text: "Postgres (16)" });
  expect((await memory.recall("(16 postgres")).memories).toMatchObject([{ category: "decision" }]);
  expect(await keys(memory.recall("mysql"))).toEqual([]);
  await memory.forget("db");
  expect(await keys(memory.list())).toEqual([]);
});

test("migrating keeps the original and existing keys, and later moves only what was added", async () => {
  const original = "\ufeff# Tests\r\nRun them.\r\n# Api\r\nKeep it.";
  const { memory, read, write } = await workspaceWith({ "CLAUDE.md": original });
  await memory.remember({ key: "tests", text: "Mine." });
  const first = await memory.migrate();
  expect(first.warnings).toMatchObject([{ code: "not_in_git" }]);
  expect(read("CLAUDE.md")).toBe(`${POINTER}\r\n`);
  expect(await memory.migrate()).toMatchObject({ sections: [], backup: null });
  write({ "CLAUDE.md": `${read("CLAUDE.md")}# Api\nAnd document it.` });
  await memory.migrate();
  expect(
    Object.fromEntries((await memory.list()).memories.map(({ key, text }) => [key, text])),
  ).toEqual({
    tests: "Mine.",
    "tests-2": "# Tests\nRun them.",
    api: "# Api\nKeep it.",
    "api-2": "# Api\nAnd document it.",
  });
  expect(readFileSync(first.backup, "utf8")).toBe(original);
});

test("a migration that stopped before the pointer is finished by the next, with no duplicates", async () => {
  const { memory, read, path } = await workspaceWith({ "CLAUDE.md": "# B\n# A\n# B" });
  mkdirSync(path("CLAUDE.md.nxm-draft"));
  expect(await refusal(memory.migrate())).toBe("file_not_writable");
  expect(read("CLAUDE.md")).toBe("# B\n# A\n# B");
  rmdirSync(path("CLAUDE.md.nxm-draft"));
  await memory.migrate();
  expect(await keys(memory.list())).toEqual(["b", "a", "b-2"]);
  expect(read("CLAUDE.md")).toBe(`${POINTER}\n`);
});

test.each([
  ["AGENTS.md", true, `${POINTER}\n`],
  ["../shared.md", false, "# A"],
])("migrating through a link to %s", async (target, staysLink, targetText) => {
  const { memory, read, path } = await workspaceWith({ [target]: "# A" });
  symlinkSync(target, path("CLAUDE.md"));
  await memory.migrate();
  expect(lstatSync(path("CLAUDE.md")).isSymbolicLink()).toBe(staysLink);
  expect([read("CLAUDE.md"), read(target)]).toEqual([`${POINTER}\n`, targetText]);
});

test("a file that is not UTF-8 is left alone", async () => {
  const { memory } = await workspaceWith({ "CLAUDE.md": Buffer.from("café", "latin1") });
  expect(await refusal(memory.migrate())).toBe("invalid_utf8");
});
