import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { checkLayers } from "./check.mjs";
import { readPackages } from "./read-packages.mjs";

function repository(file, code, manifest = {}) {
  const folder = temporaryFolder({
    [`packages/declarations/src/${file}`]: code,
    "packages/declarations/package.json": JSON.stringify({
      name: "@troupe/declarations",
      dependencies: { "@troupe/core": "*", zod: "*" },
      devDependencies: { "@troupe/testing": "*" },
      ...manifest,
    }),
  });
  onTestFinished(folder.remove);
  return folder.path;
}

const problemsOf = (...args) => checkLayers(readPackages(repository(...args)));

test("the command fails on a wrong import, and says where it is", () => {
  const root = repository("a.ts", '\nimport { x } from "@troupe/engine";');
  const main = join(import.meta.dirname, "main.mjs");
  expect(spawnSync(process.execPath, [main, root], { encoding: "utf8" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(
      "packages/declarations/src/a.ts:2: @troupe/declarations (layer 1) may not use @troupe/engine (layer 5).",
    ),
  });
});

test.each([
  ["a.ts", 'import "@troupe/core"; import "zod"; import "node:fs"; import "../package.json";'],
  ["a.ts", '// import "@troupe/engine"\nconst text = `import "@troupe/engine"`;'],
  ["a.test.ts", 'import "@troupe/testing";'],
  ["a.fixture.ts", 'import "@troupe/testing";'],
])("%s may hold %j", (file, code) => {
  expect(problemsOf(file, code)).toEqual([]);
});

test.each([
  ["a.ts", 'import type { A } from "@troupe/store";', "may not use @troupe/store"],
  ["a.ts", 'export * from "@troupe/store/deep";', "may not use @troupe/store"],
  ["a.ts", 'const load = () => import("@troupe/store");', "may not use @troupe/store"],
  ["a.ts", 'type A = import("@troupe/store").A;', "may not use @troupe/store"],
  ["a.cjs", 'require("@troupe/store");', "may not use @troupe/store"],
  ["a.ts", 'import "@troupe/testing";', "may not use @troupe/testing"],
  ["a.test.ts", 'import "@troupe/engine";', "may not use @troupe/engine"],
  ["a.ts", 'import "../../core/src/index.js";', "leaves the package"],
  ["a.ts", 'import "../../declarations-next/a.js";', "leaves the package"],
  ["a.ts", 'import "@troupe/utils";', "@troupe/utils has no layer"],
])("%s may not hold %j", (file, code, problem) => {
  expect(problemsOf(file, code)).toEqual([expect.stringContaining(problem)]);
});

test.each([
  [{ dependencies: { "@troupe/core": "*", "@troupe/store": "*" } }, "may not use @troupe/store"],
  [{ devDependencies: { "@troupe/store": "*" } }, "may not use @troupe/store"],
  [{ dependencies: {} }, "@troupe/core is not a dependency"],
  [{ name: "@troupe/utils" }, "@troupe/utils has no layer"],
])("a manifest may not say %j", (manifest, problem) => {
  expect(problemsOf("a.ts", 'import "@troupe/core";', manifest)).toEqual([
    expect.stringContaining(problem),
  ]);
});
