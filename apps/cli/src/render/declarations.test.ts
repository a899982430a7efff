import { expect, test } from "vitest";
import { run, screen } from "../shell/run.fixture.js";

const problem = (severity) => ({
  severity,
  code: "unknown_key",
  file: "/app/.nxs-personas/pm.yaml",
  line: 3,
  column: 1,
  msg: '"stag" is not a key of this file.',
  remedy: 'Did you mean "stage"?',
});

const finding = (...severities) => ({
  check: async () => ({
    diagnostics: severities.map(problem),
    personas: 2,
    channels: 1,
    rules: 3,
    workflows: 0,
  }),
});

test.each([
  [[], 0, 0],
  [["warning"], 0, 1],
  [["warning", "error"], 1, 1],
])("check with %j exits with %i, and with %i under --strict", async (found, plain, strict) => {
  const exit = async (...flags) => (await run(["nxs", "check", ...flags], finding(...found))).code;
  expect([await exit(), await exit("--strict")]).toEqual([plain, strict]);
});

test("check and migrate say what they found and did", async () => {
  const path = "/app/.nxs-personas";
  const files = [{ from: `${path}/pm.yaml`, to: [`${path}/pm/SKILL.md`], left_out: ["session"] }];
  const workspace = {
    ...finding("warning"),
    migratePersonas: async ({ dryRun = false, user }) => ({
      path: user ? "/home/.nexusflow/personas" : path,
      dry_run: dryRun,
      files: user ? [] : files,
      diagnostics: [],
    }),
  };
  const lines = [
    "check",
    "personas migrate --dry-run",
    "personas migrate",
    "personas migrate --user",
  ];
  const screens = [];
  for (const argv of lines.map((line) => ["nxs", ...line.split(" ")])) {
    screens.push(screen(argv, await run(argv, workspace)));
  }
  await expect(screens.join("\n")).toMatchFileSnapshot("snapshots/declarations.txt");
});
