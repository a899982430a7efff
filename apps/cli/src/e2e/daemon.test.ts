import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gate } from "@troupe/testing/fixtures";
import { expect, it } from "vitest";
import { reply, skill, startProject } from "./project.fixture.js";

const NO_KEY = { env: { ANTHROPIC_API_KEY: "" } };

const status = (project) => project.json("nxs", ["sync", "daemon", "status"]);
const states = async (project) => (await status(project)).workspaces.map(({ state }) => state);

it("runs once, stops at SIGTERM, and continues the session at its next start", async () => {
  const held = gate(reply("Never sent."));
  const responses = [held];
  const project = await startProject({
    files: skill("coder"),
    scripts: { coder: (request) => responses.shift()?.(request) ?? reply("Continued.") },
  });
  await project.json("nxs", ["name", "acme/shop"]);
  const first = project.run("nxsd", []);
  await expect.poll(() => states(project)).toEqual(["hosting"]);
  const second = await project.run("nxsd", ["--json"]);
  expect([second.code, JSON.parse(second.stdout).error.code]).toEqual([1, "daemon_running"]);

  const { thread_id } = await project.send("coder", "Do it.", NO_KEY);
  await held.asked;
  first.child.kill("SIGTERM");
  const { code, stderr } = await first;
  const events = stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).event);
  expect([code, events[0], events.at(-1)]).toEqual([0, "started", "stopped"]);

  const next = project.run("nxs", ["sync", "daemon"]);
  await expect.poll(() => project.requestsOf("coder").length).toBe(2);
  expect(await project.wait(thread_id)).toMatchObject({ answer: "Continued.\n" });
  expect((await project.nxc(["status"])).host.pid).toBe(next.child.pid);
  held.open();
});

it("takes over from a host, reads its key at SIGHUP, and keeps it against a person's", async () => {
  const project = await startProject({
    files: skill("coder"),
    scripts: { coder: [reply("Done.")] },
  });
  await project.json("nxs", ["name", "acme/shop"]);
  await project.ask("coder");
  const daemon = project.run("nxsd", [], NO_KEY);
  await expect.poll(() => states(project)).toEqual(["hosting"]);

  const key = project.environment.ANTHROPIC_API_KEY;
  const folder = join(project.home, ".nexusflow/troupe");
  writeFileSync(join(folder, "daemon.env"), `ANTHROPIC_API_KEY=${key}\n`, {
    mode: 0o600,
  });
  daemon.child.kill("SIGHUP");
  await expect.poll(async () => (await status(project)).has_key).toBe(true);
  const mistyped = { env: { ANTHROPIC_API_KEY: "mistyped" } };
  expect(await project.ask("coder", "Do it.", mistyped)).toMatchObject({ answer: "Done.\n" });

  daemon.child.kill("SIGKILL");
  expect((await daemon).stderr).not.toContain(key);
  project.run("nxsd", []);
  await expect.poll(() => states(project)).toEqual(["hosting"]);
});
