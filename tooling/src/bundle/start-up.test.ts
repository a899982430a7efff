import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import * as testing from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../checkout/paths.mjs";
import { startTrial } from "../rig/trial.mjs";
import { compile } from "./compile.mjs";

const HEAVY = ["@anthropic-ai/sdk", "zod", "yaml", "unbash", "picomatch"];

const holds = (sources, name) => sources.some((source) => source.includes(`node_modules/${name}/`));

/** V8's coverage report lists every script that a process has loaded. */
async function scriptsLoadedBy(trial, args) {
  const reports = testing.temporaryFolder();
  onTestFinished(reports.remove);
  await trial.run("env", [`NODE_V8_COVERAGE=${reports.path}`, process.execPath, ...args]);
  return readdirSync(reports.path)
    .flatMap((name) => JSON.parse(readFileSync(join(reports.path, name), "utf8")).result)
    .map(({ url }) => basename(url));
}

test("nxc status reads a workspace without loading a heavy library", async () => {
  const dist = mkdtempSync(join(ROOT, "dist-start-up-"));
  onTestFinished(() => rmSync(dist, { recursive: true }));
  const sources = await compile(dist);
  const nxc = join(dist, "nxc.js");
  const trial = await startTrial(testing);
  onTestFinished(trial.close);
  await trial.ask(nxc);
  await trial.idle(nxc);

  const scripts = await scriptsLoadedBy(trial, [nxc, "status"]);
  const loaded = scripts.flatMap((script) => sources.get(script) ?? []);
  expect(holds(loaded, "drizzle-orm")).toBe(true);
  expect(HEAVY.filter((name) => holds([...sources.values()].flat(), name))).toEqual(HEAVY);
  expect(HEAVY.filter((name) => holds(loaded, name))).toEqual([]);
  const database = scripts.find((script) => holds(sources.get(script) ?? [], "drizzle-orm"));
  expect(readFileSync(join(dist, `${database}`), "utf8")).toContain("runCompiled");
});
