import { expect, test } from "vitest";
import { automatic, sh, withFlow } from "./workflow.fixture.js";

const AS_AGENT = { asAgent: true };

/** Its one program is the line that it is started with. */
async function withShell(files = {}) {
  const step = { executor: sh("$.context.line"), output: { said: "$.output.stdout" } };
  const flow = await withFlow(automatic(step), { top: "include: [more.yaml]" });
  flow.write({ "more.yaml": "{}", "diary.txt": "Dear diary.", ...files });
  return { ...flow, run: (line, options = AS_AGENT) => flow.start({ line }, options) };
}

test("an agent's program can write the tree, but not what governs it, and is told why", async () => {
  const flow = await withShell({ "nxs.yaml": "deny: [Read(diary.txt)]" });
  const peek = 'echo made > made; echo "$(cat diary.txt; head -c 6 .nxs/workspace.db)"';
  expect((await flow.run(peek)).context.said).toBe("\n");
  expect(flow.read("made")).toBe("made\n");
  expect((await flow.run(peek, {})).context.said).toBe("Dear diary.SQLite\n");

  const { error } = await flow.run("echo 'skills: {}' > more.yaml");
  expect(error.message).toContain("it may be the sandbox");
  expect(flow.read("more.yaml")).toBe("{}");
});

test("with the sandbox off an agent's program still cannot pass for a person, and with a broken nxs.yaml it does not run", async () => {
  const flow = await withShell({ "nxs.yaml": "sandbox: off" });
  const line = 'echo "$NXC_AGENT $(head -c 6 .nxs/workspace.db)" >> seen';
  await flow.run(line);
  flow.write({ "nxs.yaml": "sandbox: {network: [" });
  expect((await flow.run(line)).error.message).toContain("nxs.yaml");
  expect(flow.read("seen")).toBe("1 SQLite\n");
});

test("a program cannot turn the sandbox off for another by making an nxs.yaml", async () => {
  const flow = await withShell();
  const first = flow.run(
    "echo 'sandbox: off' > nxs.yaml; touch made; until test -e over; do sleep 0.02; done",
  );
  await expect.poll(() => flow.has("made")).toBe(true);
  const second = await flow.run("head -c 6 .nxs/workspace.db > seen");
  expect(second.error.message).toContain("appeared while a persona's command could make it");
  flow.write({ over: "" });
  await first;
  expect([flow.has("seen"), flow.has("nxs.yaml")]).toEqual([false, false]);
});
