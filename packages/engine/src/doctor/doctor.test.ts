import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, it, onTestFinished } from "vitest";
import { openWorkspace } from "../open.js";

const PERSONA = { ".nxs-personas/coder/SKILL.md": "---\nname: coder\n---\nYou write code.\n" };

function project(files = {}, variables = { ANTHROPIC_API_KEY: "dummy" }) {
  const folder = temporaryFolder({ ...PERSONA, ...files });
  onTestFinished(folder.remove);
  const env = { HOME: join(folder.path, "home"), NXC_ACTOR: "user", ...variables };
  async function use(work) {
    const workspace = await openWorkspace({ cwd: folder.path, env });
    return work(workspace).finally(() => workspace.close());
  }
  return {
    use,
    contents: () =>
      readdirSync(folder.path, { recursive: true, withFileTypes: true }).map((entry) => [
        entry.name,
        entry.isFile() && readFileSync(join(entry.parentPath, entry.name), "base64"),
      ]),
    async faults() {
      const { ok, checks } = await use((workspace) => workspace.doctor());
      const faults = checks.filter(({ status }) => status === "broken");
      expect(ok).toBe(faults.length === 0);
      return Object.fromEntries(faults.map(({ name, remedy }) => [name, remedy]));
    },
  };
}

it("changes no file, before there is a database and after", async () => {
  const { use, contents, faults } = project();
  const fresh = contents();
  expect([await faults(), contents()]).toEqual([{}, fresh]);
  await use(({ board }) => board.create({ title: "Paint the door" }));
  const used = contents();
  expect([await faults(), contents()]).toEqual([{}, used]);
});

it("reports a missing key and a damaged database together", async () => {
  const { faults } = project({ ".nxs/workspace.db": "Not a database. ".repeat(99) }, {});
  expect(await faults()).toEqual({
    key: "Set ANTHROPIC_API_KEY.",
    database: expect.stringMatching(/backup/),
  });
});

it("wants a command runtime's program, and no key for it", async () => {
  const settings = (program) => ({
    "nxs.yaml": `runtime: own\nruntimes:\n  own: {command: [${program}]}\n`,
  });
  expect(await project(settings("/bin/sh"), {}).faults()).toEqual({});
  expect(await project(settings("./gone"), {}).faults()).toEqual({
    runtime: expect.stringMatching(/Install it/),
  });
});
