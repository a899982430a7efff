import { apiError, say } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { refusal } from "../project.fixture.js";
import { bash, channel, persona, reply, startTeam } from "./team.fixture.js";

const REPLY = { kind: "reply", new_round: false, answers: null };
const answers = expect.stringMatching(/^m_/);
const WITHDRAW = { kind: "withdraw" };

async function offered(reader, root) {
  const { needs_person, actions, threads } = await reader.operation(root);
  return { needs_person, actions, threads: threads.map((thread) => thread.actions) };
}

test("work can be withdrawn until it ends, and replied to unless it was withdrawn", async () => {
  const answering = gate(reply("Done."));
  const team = await startTeam({ coder: [answering], asker: [reply("Which?", "--escalate")] });
  const root = await team.start("coder");
  const running = {
    needs_person: false,
    actions: [{ kind: "steer" }, WITHDRAW],
    threads: [[REPLY]],
  };
  expect(await offered(team, root)).toEqual(running);
  answering.open();
  const answered = { ...running, threads: [[{ ...REPLY, answers }]] };
  await expect.poll(() => offered(team, root)).toEqual({ ...answered, actions: [] });

  const { thread_id: thread } = await team.ask("asker");
  expect(await offered(team, thread)).toEqual({
    ...answered,
    needs_person: true,
    actions: [WITHDRAW],
  });
  await team.withdraw({ thread });
  expect(await offered(team, thread)).toEqual({ needs_person: false, actions: [], threads: [[]] });
});

test("a round that is out of passes can be accepted, by a person only", async () => {
  const steps = `members: []
steps:
  - { id: build, target: coder, next: check }
  - { id: check, target: critic, on_needs_rework: build, max_passes: 2 }`;
  const team = await startTeam(
    { coder: () => reply("Built."), critic: () => reply("No.", "--needs-rework") },
    channel("fix", steps),
  );
  const { thread_id: root } = await team.ask("fix");
  expect(await offered(team, root)).toEqual({
    needs_person: true,
    actions: [WITHDRAW],
    threads: [
      [
        { kind: "reply", new_round: true, answers },
        { kind: "accept", answers },
      ],
      [],
      [],
      [],
      [],
    ],
  });
  const { actions, threads } = await offered(await team.as(root, "coder"), root);
  expect([actions, ...threads].flat()).toEqual([]);
});

test("resuming says what it needs", async () => {
  const team = await startTeam(
    { coder: [apiError(401)], spender: [bash("true")] },
    persona("spender", "nxs: {budget: {tokens: 10}}"),
  );
  for (const [to, needs] of [
    ["coder", "a_fix"],
    ["spender", "a_budget"],
  ]) {
    expect(await offered(team, (await team.ask(to)).thread_id)).toMatchObject({
      needs_person: true,
      actions: [{ kind: "resume", needs }, WITHDRAW],
    });
  }
});

test("what stopped at a budget that cannot be counted can only be withdrawn", async () => {
  const coding = gate(say("Waiting."));
  const team = await startTeam(
    { coder: [coding], lead: [reply("Planned.")], tester: [] },
    {
      "nxs.yaml": "models: {senior: unlisted}",
      ...persona("tester", "nxs: {stage: senior}"),
      ...channel("work", "members: [coder]\nbudget: {usd: 1}"),
      ...channel("tests", "members: [lead, tester]\nflow: sequential"),
    },
  );
  const root = await team.start("work");
  await coding.asked;
  await (await team.as(root, "coder")).send({ to: "tests", body: "Test it." });
  coding.open();
  expect((await team.wait({ thread: root })).cause.code).toBe("budget_unenforceable");
  expect(await offered(team, root)).toMatchObject({ needs_person: true, actions: [WITHDRAW] });
});

test("work that lacks a model key needs a person, whose resume brings one", async () => {
  const team = await startTeam({ coder: [reply("One."), reply("Two.")] });
  const { thread_id: thread } = await team.ask("coder");
  await team.close();
  const keyless = await team.open({ host: "in-process", env: { ANTHROPIC_API_KEY: undefined } });
  await keyless.reply({ thread, body: "More." });
  await expect
    .poll(() => offered(keyless, thread))
    .toMatchObject({
      needs_person: true,
      actions: [{ kind: "resume", needs: "credentials" }, WITHDRAW],
    });

  expect(await refusal(keyless.resume({ thread }))).toBe("no_credentials");
  await (await team.open({ host: "in-process" })).resume({ thread });
  expect((await keyless.wait({ thread })).answer).toBe("Two.");
});
