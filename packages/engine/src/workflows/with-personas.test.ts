import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { channel, persona, refusal, reply, startTeam } from "../chat/team.fixture.js";
import { oneStep } from "./workflow.fixture.js";

function asking(to) {
  const executor = { kind: "persona", to, message: "Do it." };
  const states = { ...oneStep({ executor }), end: { terminal: true } };
  return { "gateway.yaml": JSON.stringify({ workflows: { flow: { initialState: "a", states } } }) };
}

async function submitted({ workflows }) {
  const { links } = await workflows.start({ definitionId: "flow" });
  return workflows.submit(links[0].args);
}

test("an escalation fails the executor, and the persona is not asked again", async () => {
  const team = await startTeam({ writer: [reply("No access.", "--escalate")] }, asking("writer"));
  const { workflow, result } = await submitted(team);
  await team.wait({ thread: result.executing.thread });
  expect(await team.workflows.get({ workflowId: workflow.id })).toMatchObject({
    workflow,
    result: { halted: { code: "EXECUTOR_FAILED", message: expect.stringContaining("No access.") } },
  });
  expect((await team.workflows.list()).instances).toMatchObject([{ workflow }]);
  expect(team.requestsOf("writer")).toHaveLength(1);
});

test("a persona that does not exist fails the executor", async () => {
  const { error } = await submitted(await startTeam({ writer: [] }, asking("wrietr")));
  expect(error).toEqual({ code: "EXECUTOR_FAILED", message: expect.stringContaining("wrietr") });
});

test("an audit shows a session only what it may read", async () => {
  const late = gate(reply("Late."));
  const team = await startTeam(
    { first: [reply("An aardvark.")], second: [late], outsider: [reply("Done.")] },
    channel("panel", "members: [first, second]\nvisibility: requester_only"),
  );
  const other = (await team.ask("outsider")).thread_id;
  const root = await team.start("panel");
  const seenBy = async ({ workflows }) => JSON.stringify(await workflows.audit(root));
  await expect.poll(() => seenBy(team)).toContain("aardvark");

  expect(await seenBy(await team.as(root, "first"))).toContain("aardvark");
  expect(await seenBy(await team.as(root, "second"))).not.toContain("aardvark");
  expect(await refusal(seenBy(await team.as(other, "outsider")))).toBe("not_visible");
  late.open();
  await team.wait({ thread: root });
});

test("the chain after an answer goes on while nobody looks", async () => {
  const step = (target, executor, output) => ({
    transitions: { go: { target, actor: "deterministic", executor, output } },
  });
  const ask = (to, message) => ({ kind: "persona", to, message });
  const args = ["-c", 'sleep 0.1; echo "$0" > saved', "$.context.text"];
  const states = {
    a: step("b", ask("writer", "Write."), { text: "$.output.answer" }),
    b: step("c", ask("editor", "Edit: {{ $.context.text }}"), { text: "$.output.answer" }),
    c: step("end", { kind: "cli", connection: "sh", args }),
    end: { terminal: true },
  };
  const gateway = {
    connections: { sh: { kind: "cli", command: "sh" } },
    workflows: { flow: { initialState: "a", states } },
  };
  const team = await startTeam(
    { writer: [reply("A draft.")], editor: [reply("A fair copy.")] },
    { "gateway.yaml": JSON.stringify(gateway) },
  );
  const { workflow } = await team.workflows.start({ definitionId: "flow" });
  await expect.poll(() => team.read("saved")).toBe("A fair copy.\n");
  expect(team.requestsOf("editor")[0].lastText).toContain("Edit: A draft.");
  const status = async () => (await team.workflows.get({ workflowId: workflow.id })).result;
  await expect.poll(status).toEqual({ status: "succeeded" });
});

test("an instance is closed to a session that may not read the answers in it", async () => {
  const team = await startTeam(
    { first: [reply("An aardvark.")], outsider: [reply("Done.")] },
    { ...channel("panel", "members: [first]"), ...asking("panel") },
  );
  const { workflows } = await team.as((await team.ask("outsider")).thread_id, "outsider");
  const { workflow, links } = await team.workflows.start({ definitionId: "flow", runId: "one" });
  const workflowId = workflow.id;
  expect(await refusal(workflows.get({ workflowId }))).toBe("accepted");

  const { result } = await team.workflows.submit(links[0].args);
  await team.wait({ thread: result.executing.thread });
  const tries = [
    workflows.get({ workflowId }),
    workflows.audit(workflowId),
    workflows.submit({ workflowId, transition: "go" }),
    workflows.start({ definitionId: "flow", runId: "one" }),
  ];
  expect(await Promise.all(tries.map(refusal))).toEqual(tries.map(() => "not_visible"));
  expect(await workflows.list()).toEqual({ instances: [] });
});

test("a session's instance is not another operation's to move", async () => {
  const team = await startTeam({ lead: [reply("Done.")], writer: [] }, asking("writer"));
  const session = async () => team.as((await team.ask("lead")).thread_id, "lead");
  const [owner, other] = [await session(), await session()];
  const { links } = await owner.workflows.start({ definitionId: "flow" });
  expect(await refusal(other.workflows.submit(links[0].args))).toBe("not_your_instance");
});

test("a session's search finds the personas that its operation runs on", async () => {
  const team = await startTeam({ lead: [reply("Done.")] });
  const { thread_id } = await team.ask("lead");
  team.write(persona("newcomer"));
  const found = async ({ rules }) =>
    (await rules.search("lead newcomer")).items.map(({ item }) => item.id).sort();
  expect(await found(await team.as(thread_id, "lead"))).toEqual(["lead"]);
  expect(await found(team)).toEqual(["lead", "newcomer"]);
});
