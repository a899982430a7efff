import { expect, test } from "vitest";
import { channel, gate, refusal, reply, startTeam } from "../chat/team.fixture.js";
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
