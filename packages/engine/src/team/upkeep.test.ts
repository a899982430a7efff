import { expect, test } from "vitest";
import { channel, persona, reply, startTeam } from "../chat/team.fixture.js";
import { workspaceWith } from "../edits/workspace.fixture.js";

const codes = (problems) => problems.map(({ code }) => code);
const dueAt = (instant) => channel("work", `members: [coder]\ntimeout: ${instant}`);

test("check counts rules and workflows too", async () => {
  const { check } = await workspaceWith({
    "gateway.yaml": `
skills:
  review.code: {verb: review, lifecycle: stable, body: Look.}
  review.docs: {verb: review, lifecycle: stable, body: Read.}
workflows:
  idle: {initialState: done, states: {done: {terminal: true}}}`,
  });
  expect(await check()).toMatchObject({ personas: 0, channels: 0, rules: 2, workflows: 1 });
});

test.each([
  ["2001-01-01T00:00:00Z", true],
  ["2999-01-01T00:00:00Z", false],
  ["1s", false],
])("check warns that the timeout %s has passed: %s", async (timeout, warns) => {
  const { check } = await workspaceWith({ ...persona("coder"), ...dueAt(timeout) });
  expect(codes((await check()).diagnostics).includes("deadline_passed")).toBe(warns);
});

test("whoever sends to a channel hears that its deadline has passed", async () => {
  const { send } = await startTeam({ coder: [reply("Done.")] }, dueAt("2001-01-01T00:00:00Z"));
  const { warnings } = await send({ to: "work", body: "Go." });
  expect(codes(warnings)).toContain("deadline_passed");
});
