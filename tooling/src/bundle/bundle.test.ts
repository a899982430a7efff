import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { thirdPartyNotices } from "./notices.mjs";
import { parserBuild } from "./parser-build.mjs";
import { checkPublicTypes } from "./public-types.mjs";
import { publish } from "./publish.mjs";

function folderOf(files) {
  const folder = temporaryFolder(files);
  onTestFinished(folder.remove);
  return folder.path;
}

test("a new bundle leaves old chunks to running processes, and out of the tarball", () => {
  const dist = folderOf({
    "nxc.js": "old",
    "chunk-AAAAAAAA.js": "old",
    "migrations/0_old.sql": "",
    "docs/old.md": "",
  });
  publish(
    folderOf({ "nxc.js": "new", "chunk-BBBBBBBB.js": "new", "migrations/0_new.sql": "" }),
    dist,
  );
  const read = (name) => readFileSync(join(dist, name), "utf8");
  expect(["nxc.js", "chunk-AAAAAAAA.js", "chunk-BBBBBBBB.js"].map(read)).toEqual([
    "new",
    "old",
    "new",
  ]);
  expect(read(".npmignore")).toBe("*.compiled\nchunk-AAAAAAAA.js\n");
  expect(readdirSync(join(dist, "migrations"))).toEqual(["0_new.sql"]);
  expect(readdirSync(join(dist, "docs"))).toEqual([]);
});

test("a change to a parser or to a library gives another parser build, and a test does not", () => {
  const files = {
    "pnpm-lock.yaml": "yaml: 1",
    "packages/core/src/nearest.ts": "a",
    "packages/declarations/src/personas/schema.ts": "a",
  };
  const buildWith = (changes) => parserBuild(folderOf({ ...files, ...changes }));
  const changed = Object.keys(files).map((name) => buildWith({ [name]: "b" }));
  expect(new Set([buildWith({}), ...changed]).size).toBe(4);
  expect(buildWith({ "packages/core/src/nearest.test.ts": "a" })).toBe(buildWith({}));
});

test("public types may refer to each other and to Node, and to no package", () => {
  const own = { "index.d.ts": 'import "./shared.js"; import { URL } from "node:url";' };
  expect(() => checkPublicTypes(folderOf(own))).not.toThrow();
  const leaky = { "index.d.ts": 'export type A = import("zod").ZodType;' };
  expect(() => checkPublicTypes(folderOf(leaky))).toThrow("index.d.ts imports zod");
});

test("notices give each bundled package's licence once, and refuse a package with none", () => {
  const root = folderOf({
    "node_modules/@a/b/package.json": '{ "name": "@a/b", "version": "1.0.0", "license": "MIT" }',
    "node_modules/@a/b/LICENSE.md": "Copyright of b\n",
    "node_modules/c/package.json": '{ "name": "c", "version": "1.0.0" }',
  });
  const notices = (...sources) => thirdPartyNotices(sources.map((source) => join(root, source)));
  const text = notices("node_modules/@a/b/x.js", "node_modules/@a/b/lib/y.js", "src/own.ts");
  expect(text.split(/\n\n-+\n\n/).slice(1)).toEqual(["@a/b 1.0.0 (MIT)\n\nCopyright of b\n"]);
  expect(() => notices("node_modules/c/x.js")).toThrow("c states no licence");
});
