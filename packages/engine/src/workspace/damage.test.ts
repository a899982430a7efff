import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { openWorkspace } from "../open.js";

const DATABASE = ".nxs/workspace.db";
const LOG = `${DATABASE}-wal`;
const PAGE = 4096;

function workspaceWith(files = {}) {
  const folder = temporaryFolder({ ".nxs-personas/.keep": "", ...files });
  onTestFinished(folder.remove);
  async function use(work) {
    const workspace = await openWorkspace({ cwd: folder.path, env: { HOME: folder.path } });
    return work(workspace).finally(workspace.close);
  }
  return { ...folder, use, read: (name) => readFileSync(join(folder.path, name)) };
}

/** The files as a killed process leaves them, with a commit still in the write-ahead log. */
async function storedFiles() {
  const { use, read } = workspaceWith();
  await use(({ memory }) => memory.remember({ text: "Folded in." }));
  return use(async ({ board }) => {
    await board.create({ title: "In the log." });
    return { [DATABASE]: read(DATABASE), [LOG]: read(LOG) };
  });
}

const middleOf = (bytes) => Math.floor(bytes.length / PAGE / 2) * PAGE;

test.each([
  ["emptied", (bytes) => bytes.subarray(0, 0)],
  ["cut to one byte", (bytes) => bytes.subarray(0, 1)],
  ["cut in half", (bytes) => bytes.subarray(0, middleOf(bytes))],
  [
    "overwritten in the middle",
    (bytes) => bytes.fill("x", middleOf(bytes), middleOf(bytes) + 8 * PAGE),
  ],
  ["overwritten at its start", (bytes) => bytes.fill("x", 0, 100)],
  ["replaced by text", () => Buffer.from("This is no database.\n".repeat(500))],
])("a database that was %s is refused and left as it is", async (_, damage) => {
  const stored = await storedFiles();
  const bytes = damage(stored[DATABASE]);
  for (const files of [{ [DATABASE]: bytes }, { [DATABASE]: bytes, [LOG]: stored[LOG] }]) {
    const { use, read, path } = workspaceWith(files);
    const calls = [
      (workspace) => workspace.status(),
      (workspace) => workspace.memory.remember({ text: "More." }),
      (workspace) => workspace.backup({ file: join(path, "copy.db") }),
    ];
    for (const call of calls) {
      await expect(use(call)).rejects.toMatchObject({
        code: "database_damaged",
        message: expect.stringMatching(/\.nxs\/workspace\.db is damaged.*restore a backup/),
      });
    }
    for (const [name, before] of Object.entries(files))
      expect(read(name).equals(before)).toBe(true);
  }
});

test("damage inside a stored value is reported as damage", async () => {
  const bytes = (await storedFiles())[DATABASE];
  const garbled = Buffer.from(
    bytes.toString("latin1").replaceAll('"Folded in."', "#Folded in.#"),
    "latin1",
  );
  const { use } = workspaceWith({ [DATABASE]: garbled });
  await expect(use(({ memory }) => memory.list())).rejects.toMatchObject({
    code: "database_damaged",
  });
});

test("a log that was left behind does not get into a new database", async () => {
  const { use, path } = workspaceWith(await storedFiles());
  rmSync(join(path, DATABASE));
  await use(({ board }) => board.create({ title: "Afresh." }));
  expect(await use(({ board }) => board.list())).toMatchObject({ items: [{ title: "Afresh." }] });
});
