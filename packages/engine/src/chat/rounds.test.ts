import { systemClock } from "@troupe/core";
import { apiError, say } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, onTestFinished, test, vi } from "vitest";
import { bash, channel, reply, startTeam } from "./team.fixture.js";

const SUMMARIZING = channel(
  "panel",
  "members: [first, second]\non_complete: summarize\nsummary_prompt: Weigh the views.\nsummary_model: senior",
);

test("a summary is one model call over all the answers, with no tools", async () => {
  const team = await startTeam(
    { first: [reply("Yes.")], second: [reply("No.")], summary: [say("They disagree.")] },
    { ...SUMMARIZING, "nxs.yaml": "models: { senior: big-model }" },
  );
  expect(await team.ask("panel", "Ship it?")).toMatchObject({ answer: "They disagree." });
  const calls = team.requestsOf("summary");
  expect(calls).toMatchObject([{ system: "Weigh the views.", model: "big-model", tools: [] }]);
  expect(calls[0].lastText).toMatch(/Ship it\?.*from="first".*Yes\..*from="second".*No\./s);
});

test("a round with an escalation is passed through, not summarized", async () => {
  const team = await startTeam(
    { first: [reply("Yes.")], second: [reply("Ship what?", "--escalate")] },
    SUMMARIZING,
  );
  const { outcome, answer } = await team.ask("panel");
  expect(outcome).toBe("escalated");
  expect(answer).toMatch(/Ship what\?.*Yes\./s);
});

test("a summary that the service refuses is resumed without asking the members again", async () => {
  const responses = [apiError(400), say("They agree.")];
  const team = await startTeam(
    { first: [reply("Yes.")], second: [reply("Yes.")], summary: () => responses.shift() },
    SUMMARIZING,
  );
  const { thread_id: thread, outcome } = await team.ask("panel");
  expect(outcome).toBe("interrupted");
  await team.resume({ thread });
  expect(await team.wait({ thread })).toMatchObject({ answer: "They agree." });
  expect(team.requestsOf("first")).toHaveLength(1);
});

test("a running tool call is not silence, and waiting for the model is", async () => {
  let ahead = 0;
  const now = vi.spyOn(systemClock, "now").mockImplementation(() => Date.now() + ahead);
  onTestFinished(() => now.mockRestore());
  const team = await startTeam(
    { coder: [bash("echo $$ > pid; until [ -e go ]; do sleep 0.02; done"), gate()] },
    channel("coding", "members: [coder]\ntimeout: 1h"),
  );
  const root = await team.start("coding");
  await team.pidIn("pid");
  ahead += 2 * 3_600_000;
  await team.status();
  team.write({ go: "" });
  await expect.poll(() => team.requestsOf("coder")).toHaveLength(2);
  expect(await team.threadTo(root, "coder")).toMatchObject({ state: "open" });

  ahead += 2 * 3_600_000;
  expect((await team.wait({ thread: root })).answer).toContain("step_unanswered");
});

test("a persona's next session hears once of what finished while it was away", async () => {
  const leaves = gate(reply("I cannot wait.", "--escalate"));
  const answers = gate(reply("Found it."));
  const team = await startTeam({
    lead: ({ lastText }) => (lastText.includes("Begin.") ? leaves() : reply("Fine.")),
    scout: [answers],
  });
  const root = await team.start("lead", "Begin.");
  await team.until(root, "lead", "working");
  const lead = await team.as(root, "lead");
  const { thread_id: commission } = await lead.send({ to: "scout", body: "Look." });
  leaves.open();
  await team.wait({ thread: root });
  answers.open();
  await team.until(root, "scout", "done");

  await team.ask("lead");
  await team.ask("lead");
  const [, next, later] = team.requestsOf("lead").map(({ lastText }) => lastText);
  expect(next).toContain(`finished while you were away:\n- ${commission} (scout)`);
  expect(later).not.toContain(commission);
});

test("a persona that opened a round may accept it, and is woken with its end", async () => {
  const sent = gate(say("I wait."));
  const accept = ({ lastText }) =>
    bash(`${/nxc reply --thread \w+/.exec(lastText)[0]} --accept Enough.`);
  const team = await startTeam(
    {
      lead: [sent, accept, say("I wait."), reply("Shipped.")],
      coder: () => reply("Built."),
      judge: () => reply("Not yet.", "--needs-rework"),
    },
    channel(
      "coding",
      `members: []
steps:
  - { id: build, target: coder, next: check }
  - { id: check, target: judge, on_needs_rework: build, max_passes: 2 }`,
    ),
  );
  const root = await team.start("lead");
  await team.until(root, "lead", "working");
  await (await team.as(root, "lead")).send({ to: "coding", body: "Build it." });
  sent.open();
  expect(await team.wait({ thread: root })).toMatchObject({ answer: "Shipped." });
  expect(team.requestsOf("lead").at(-1).lastText).toMatch(/Override.*Enough\./s);
});

test("a send to a channel that cannot run names the cause, and stores nothing", async () => {
  const team = await startTeam(
    { coder: [] },
    {
      ...channel("outer", "members: [inner]"),
      ...channel("inner", "members:\n  - coder\n  - codr"),
    },
  );
  await expect(team.start("outer")).rejects.toThrow(/channels\/inner\.yaml:4:5.*codr/);
  expect(team.has(".nxs/workspace.db")).toBe(false);
});

test("whoever starts a channel hears of the keys that it ignores", async () => {
  const team = await startTeam(
    { coder: [reply("Done.")] },
    {
      ...channel("outer", "members: [inner]"),
      ...channel("inner", "members: [coder]\ntimout: 1m"),
    },
  );
  const { warnings } = await team.send({ to: "outer", body: "Do it." });
  expect(warnings).toEqual([{ code: "unknown_key", msg: expect.stringContaining("inner.yaml:3") }]);
});
