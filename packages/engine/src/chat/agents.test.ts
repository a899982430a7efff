import { expect, test } from "vitest";
import { channel, refusal, reply, startTeam } from "./team.fixture.js";

const asAgent = (team) => team.open({ host: "in-process", env: { NXC_AGENT: "1" } });

test("an agent's words are its own, to a persona and in the record", async () => {
  const team = await startTeam({ coder: [reply("Which?", "--escalate"), reply("Done.")] });
  const agent = await asAgent(team);
  const thread = await team.start("coder", "Fix it.");
  await agent.wait({ thread });
  await agent.reply({ thread, body: "The first." });
  expect(await agent.wait({ thread })).toMatchObject({ answer: "Done." });

  const { messages } = await team.thread(thread);
  expect(messages.map(({ from }) => from)).toEqual(["user", "coder", "user's agent", "coder"]);
  const told = JSON.stringify(team.requestsOf("coder").at(-1));
  expect(told).toMatch(/user's agent\W+, an AI agent/);
  expect(told).not.toMatch(/agent\W+, a person/);
});

test("an agent is refused each decision, and offered none, while a person can make it", async () => {
  const steps = `steps:
  - {id: build, target: coder, next: review}
  - {id: review, target: critic, on_needs_rework: build, max_passes: 2}`;
  const team = await startTeam(
    { coder: () => reply("Built."), critic: () => reply("No.", "--needs-rework") },
    channel("change", `members: [coder, critic]\n${steps}`),
  );
  const agent = await asAgent(team);
  const { thread_id: thread, acceptable } = await agent.ask("change");
  expect(acceptable).toBe(true);

  const decisions = {
    accept: () => agent.reply({ thread, body: "Fine.", accept: true }),
    land: () => agent.land({ thread, accept: true }),
    discard: () => agent.discard({ thread }),
    resume: () => agent.resume({ thread }),
    raise: () => agent.resume({ thread, budget: { tokens: 1e12 } }),
    withdraw: () => agent.withdraw({ thread }),
    run: () => agent.runs.start({ to: "change" }),
    prune: () => agent.prune({ olderThanMs: 0 }),
  };
  for (const [name, decide] of Object.entries(decisions))
    expect(await refusal(decide()), name).toBe("people_only");
  const { actions, threads } = await agent.operation(thread);
  expect([actions, threads[0].actions]).toEqual([
    [],
    [{ kind: "reply", new_round: true, answers: expect.any(String) }],
  ]);

  await team.reply({ thread, body: "Fine.", accept: true });
  expect(await agent.wait({ thread })).toMatchObject({ result: "accepted" });
});

test("an agent takes no human transition, and a workflow sends in its name", async () => {
  const team = await startTeam(
    { coder: [reply("Done.")] },
    {
      "gateway.yaml": `workflows:
  release:
    initialState: ready
    states:
      ready:
        transitions:
          approve: {target: done, actor: human}
          ask: {target: done, executor: {kind: persona, to: coder, message: Look.}}
      done: {terminal: true}
`,
    },
  );
  const { workflows } = await asAgent(team);
  const { workflow } = await workflows.start({ definitionId: "release" });
  const move = (transition) =>
    workflows.submit({ workflowId: workflow.id, expectedVersion: workflow.version, transition });
  expect(await move("approve")).toMatchObject({ error: { code: "ACTOR_MISMATCH" } });
  await move("ask");
  expect((await team.threads()).threads).toMatchObject([{ opener: "user's agent" }]);
});
