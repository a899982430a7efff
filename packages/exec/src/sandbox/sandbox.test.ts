import { existsSync } from "node:fs";
import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { Child } from "../process/child.js";
import { Sandbox } from "./sandbox.js";

test("a line's reader exits if its parent goes before the line has begun", async () => {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const options = { cwd: "/", env: {}, processes: { started() {}, ended() {} } };
  const sandbox = new Sandbox({ ...options, folder: folder.path, rules: () => [] });
  const launch = sandbox.launch("line");
  const reader = new Child(launch, options, ["ignore", "pipe", "ignore", "pipe"]);
  onTestFinished(() => reader.end());
  await expect.poll(() => existsSync(launch.args.at(-1))).toBe(true);
  expect(await reader.isAlive()).toBe(true);

  reader.closeStreams();
  await expect.poll(() => reader.isAlive()).toBe(false);
});
