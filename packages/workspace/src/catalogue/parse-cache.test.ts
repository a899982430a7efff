import { readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { stateFiles } from "../places/state-folder.js";
import { borrowParseCache, withParseCache } from "./parse-cache.js";

test("a process's first load writes the cache for the next, and its later ones use memory", async () => {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const files = stateFiles(folder.path, {});
  const saved = () => JSON.parse(readFileSync(join(files.own, "parse-cache.json"), "utf8"));
  const load = (work) => withParseCache(files, "team", async (cache) => work(cache));

  (await borrowParseCache(files, "team")()).set("settings", 1);
  await load((cache) => cache.set("coder", cache.get("settings") + 1));
  expect(saved()).toEqual([
    ["settings", 1],
    ["coder", 2],
  ]);

  await load((cache) => cache.set("reviewer", 3));
  expect(await load((cache) => cache.get("reviewer"))).toBe(3);
  expect(saved()).toHaveLength(2);
});
