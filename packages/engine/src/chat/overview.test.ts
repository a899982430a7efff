import { expect, test } from "vitest";
import { channel, reply, startTeam } from "./team.fixture.js";

test("operations can be read a page at a time, from the newest back", async () => {
  const team = await startTeam({ coder: [reply("Done.")] });
  const roots = [];
  for (const body of ["a", "b", "c"]) roots.push((await team.ask("coder", body)).thread_id);
  const page = async (options) =>
    (await team.status({ all: true, ...options })).operations.map(({ root }) => root);

  expect(await page({})).toEqual(roots);
  expect(await page({ limit: 2 })).toEqual(roots.slice(1));
  expect(await page({ limit: 2, before: roots[1] })).toEqual([roots[0]]);
  expect(await page({ before: roots[0] })).toEqual([]);
  await expect(page({ limit: -1 })).rejects.toMatchObject({ code: "invalid_limit" });
  await expect(page({ before: "t_none" })).rejects.toMatchObject({ kind: "not_found" });
});

test("the listing gives each channel's flow, and its steps with their ways back", async () => {
  const steps = `members: []
steps:
  - { id: build, target: coder, next: check }
  - { id: check, target: review, on_needs_rework: build, max_passes: 2 }`;
  const team = await startTeam(
    { coder: [], critic: [] },
    { ...channel("fix", steps), ...channel("review", "members: [critic]") },
  );
  expect((await team.list()).channels).toMatchObject([
    {
      name: "fix",
      flow: "steps",
      steps: [
        { id: "build", target: "coder", next: "check", on_needs_rework: null, max_passes: null },
        { id: "check", target: "review", next: null, on_needs_rework: "build", max_passes: 2 },
      ],
    },
    { name: "review", flow: "parallel", steps: [] },
  ]);
});
