import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { ROOT } from "../checkout/paths.mjs";
import { ANSWER, startTrial } from "../rig/trial.mjs";

const run = promisify(execFile);

const CONSUMER = `import { defineTool, openWorkspace } from "@troupe/suite";
import { say, startScriptedServer } from "@troupe/suite/testing";

const server = await startScriptedServer([say("Hello")]);
const workspace = await openWorkspace({ env: server.env });
// @ts-expect-error A handle is text. Types that had decayed to any would let this through.
export const handle: number = (await workspace.list()).personas[0]?.handle;
// @ts-expect-error What only the commands need is not published.
workspace.hooks;

const properties = { tags: { type: "array", items: { enum: ["new", "old"] } }, n: { type: "integer" } } as const;
defineTool({
  name: "plain",
  description: "Has a JSON Schema.",
  input: { type: "object", properties, required: ["tags"] },
  run({ tags, n }): ("new" | "old")[] {
    // @ts-expect-error It is not required.
    n.toFixed();
    return tags;
  },
});
`;

/** Uses an installed package as its user would. `check` runs and records one named check. */
export async function checkInstalled(project, check) {
  const { resolve } = createRequire(join(project, "index.js"));
  const load = (name) => import(pathToFileURL(resolve(name)).href);
  const manifest = JSON.parse(readFileSync(resolve("@troupe/suite/package.json"), "utf8"));
  const bin = (name) => join(project, "node_modules/.bin", name);
  const trial = await startTrial(await load("@troupe/suite/testing"));

  for (const name of Object.keys(manifest.bin)) {
    await check(`${name} --help names the command`, async () => {
      assert.match(await trial.run(bin(name), ["--help"]), new RegExp(name));
    });
  }
  await check("nxc list shows a persona", async () => {
    assert.match(await trial.run(bin("nxc"), ["list"]), /reader/);
  });
  await check("nxc guide serves the manual", async () => {
    assert.match(await trial.run(bin("nxc"), ["guide", "personas"]), /^# Personas/);
  });
  await check("the JSON Schemas are included", () => {
    const schema = join(project, "node_modules/@troupe/suite/dist/schemas/persona.schema.json");
    assert.deepEqual(JSON.parse(readFileSync(schema, "utf8")).required, ["name"]);
  });
  await check("nxc send --wait prints the persona's answer", async () => {
    assert.equal((await trial.ask(bin("nxc"))).trim(), ANSWER);
    assert.deepEqual(trial.problems, []);
  });
  await check("the host leaves when it has no work", () => trial.idle(bin("nxc")));
  await check("the starter team lands the demo's backlog", async () => {
    const env = { PATH: process.env.PATH, TROUPE_DIST: dirname(resolve("@troupe/suite")) };
    const { stdout } = await run(process.execPath, [join(ROOT, "tooling/src/demo/main.mjs")], {
      env,
    });
    assert.match(stdout, /^Every item has landed/m);
  });
  await check("the library opens the workspace", async () => {
    const { openWorkspace } = await load("@troupe/suite");
    const workspace = await openWorkspace({ cwd: trial.options.cwd, env: trial.options.env });
    const { personas } = await workspace.list().finally(() => workspace.close());
    assert.equal(personas[0].handle, "reader");
  });
  await check("a TypeScript program compiles against the types", async () => {
    const file = join(project, "consumer.mts");
    writeFileSync(file, CONSUMER);
    const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
    const strict = ["--noEmit", "--strict", "--module", "nodenext"];
    await trial.run(join(ROOT, "node_modules/.bin/tsc"), [...strict, ...types, file]);
  });
  await check("the example app compiles and passes its test", async () => {
    await checkExample(project, trial.options);
  });
  await check("ripgrep is installed with it", async () => {
    const { resolve: besideIt } = createRequire(resolve("@troupe/suite"));
    const { rgPath } = await import(pathToFileURL(besideIt("@vscode/ripgrep")).href);
    assert.match((await run(rgPath, ["--version"])).stdout, /^ripgrep /);
  });
  await check("the licences of bundled packages are included", () => {
    const notices = join(project, "node_modules/@troupe/suite/dist/THIRD-PARTY-NOTICES.txt");
    assert.match(readFileSync(notices, "utf8"), /^@anthropic-ai\/sdk /m);
  });
  await trial.close();
}

/** Compiles the example app inside `project`, where the package is installed, and runs its test. */
async function checkExample(project, { env, timeout }) {
  const cwd = join(project, "support-desk");
  cpSync(join(ROOT, "examples/support-desk"), cwd, { recursive: true });
  const typeRoots = ["--typeRoots", join(ROOT, "node_modules/@types")];
  await run(join(ROOT, "node_modules/.bin/tsc"), typeRoots, { cwd, timeout });

  const { stdout } = await run(process.execPath, ["test/desk.mjs"], { cwd, env, timeout });
  assert.match(stdout, /^# pass 1$/m);
}
