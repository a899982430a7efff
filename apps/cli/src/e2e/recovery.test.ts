import { existsSync } from "node:fs";
import { join } from "node:path";
import { apiError } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { bash, reply, skill, startProject } from "./project.fixture.js";

test("after a host is killed in a tool call, the call is ended and not run again", async () => {
  const project = await startProject({
    files: skill("coder"),
    scripts: {
      coder: [bash("echo $$ >> pids; exec sleep 600"), ({ lastText }) => reply(lastText)],
    },
  });
  const { thread_id } = await project.send("coder");
  await expect.poll(() => existsSync(join(project.root, "pids"))).toBe(true);
  await project.endHosts("SIGKILL");

  expect((await project.wait(thread_id)).answer).toMatch(/unknown/i);
  const pids = project.read("pids").trim().split("\n");
  expect(pids).toHaveLength(1);
  await expect.poll(() => project.isRunning(Number(pids[0]))).toBe(false);
  const { stdout } = await project.run("nxc", ["diff", "--thread", thread_id, "--stat"]);
  expect(stdout).toBe("created  pids  +1 -0\n");
});

test("a wait brings a killed host back, and the request reaches the session once", async () => {
  const step = gate(reply("done"));
  const project = await startProject({ files: skill("coder"), scripts: { coder: [step] } });
  const waiting = project.ask("coder", "Only once.");
  await step.asked;
  process.kill(project.hosts()[0], "SIGKILL");
  await expect.poll(() => project.server.requests).toHaveLength(2);
  step.open();
  expect((await waiting).outcome).toBe("answered");
  expect(project.server.requests[1].body).toEqual(project.server.requests[0].body);
});

test("pressing Tab does not bring a killed host back", async () => {
  const step = gate(reply("done"));
  const project = await startProject({ files: skill("coder"), scripts: { coder: [step] } });
  const { thread_id } = await project.send("coder");
  await step.asked;
  await project.endHosts("SIGKILL");
  const line = ["nxc", "wait", "--thread", ""];
  const { stdout } = await project.run("nxs", ["completion", "suggest", "--", ...line]);
  expect(stdout).toContain(thread_id);
  expect(project.hosts()).toEqual([]);
  step.open();
});

test("a refused key interrupts, and a corrected one takes effect in the same host", async () => {
  const project = await startProject({ files: skill("coder"), scripts: { coder: [reply("ok")] } });
  const env = { ANTHROPIC_API_KEY: "sk-wrong" };
  const { thread_id, outcome, cause } = await project.ask("coder", "Go.", { env });
  expect(outcome).toBe("interrupted");
  expect(cause.msg).toContain("ANTHROPIC_API_KEY");
  await project.nxc(["resume", "--thread", thread_id]);
  expect((await project.wait(thread_id)).outcome).toBe("answered");
  for (const file of ["workspace.db", "workspace.db-wal", "troupe/host.log"]) {
    const stored = existsSync(join(project.root, ".nxs", file)) ? project.read(`.nxs/${file}`) : "";
    expect(stored).not.toContain("sk-wrong");
  }
});

test("a request that the API rejects interrupts at once", async () => {
  const project = await startProject({
    files: skill("coder"),
    scripts: { coder: [apiError(404, { message: "model: no such model" })] },
  });
  const { thread_id, cause } = await project.ask("coder");
  expect(cause.msg).toContain("no such model");
  expect(await project.operation(thread_id)).toMatchObject({ open: true, interrupted: true });
});

test("a host with no key leaves the session queued, and status says why", async () => {
  const project = await startProject({
    files: skill("coder"),
    scripts: { coder: [reply("one"), reply("two")] },
  });
  const { thread_id } = await project.ask("coder");
  await project.endHosts("SIGTERM");
  const keyless = { env: { ANTHROPIC_API_KEY: undefined } };
  await project.nxc(["reply", "--thread", thread_id, "More."], keyless);
  const { operations } = await project.nxc(["status"], keyless);
  expect(operations[0].threads[0].activity).toEqual({ kind: "queued", for: "credentials" });
  expect((await project.wait(thread_id)).answer).toBe("two\n");
});

test("Ctrl-C stops the waiting and not the work, and the host leaves when it is done", async () => {
  const step = gate(reply("done"));
  const project = await startProject({ files: skill("coder"), scripts: { coder: [step] } });
  const waiting = project.run("nxc", ["send", "--to", "coder", "Go.", "--wait"]);
  await step.asked;
  waiting.child.kill("SIGINT");
  const [, thread] = (await waiting).stderr.match(/nxc wait --thread (\w+)/);
  step.open();
  expect((await project.wait(thread)).outcome).toBe("answered");
  await expect.poll(project.hosts).toEqual([]);
});

test("first commands that come at once are all answered, each by one session", async () => {
  const project = await startProject({ files: skill("coder"), scripts: { coder: [reply("ok")] } });
  const answers = await Promise.all(Array.from({ length: 8 }, () => project.ask("coder")));
  expect(answers.map(({ outcome }) => outcome)).toEqual(Array(8).fill("answered"));
  expect(project.server.requests).toHaveLength(8);
});
