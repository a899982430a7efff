import { expect, test } from "vitest";
import { reply } from "./project.fixture.js";
import { BUILD, obeying, startRepository, TEST_ONLY, until } from "./repository.fixture.js";

/** Each item's description is what its coder runs. */
async function withBacklog(items, options = {}) {
  const project = await startRepository({ scripts: { coder: obeying }, ...options });
  const nxf = (...args) => project.json("nxf", args);
  const ids = {};
  for (const [title, command] of Object.entries(items)) {
    ids[title] = (await nxf("create", "--title", title, "--description", `$ ${command}`)).id;
  }
  return { ...project, nxf, ids, statusOf: async (id) => (await nxf("show", id)).status };
}

const statesOf = ({ items }) => Object.fromEntries(items.map((it) => [it.title, it.state]));
const RUN = ["run", "--to", "change"];

test("items land side by side, each after what it depends on, and one that asks holds up nobody", async () => {
  const project = await withBacklog({
    First: "touch x",
    Second: "cp x y",
    Red: "touch broken",
    Other: "touch z",
  });
  const { ids, nxf } = project;
  await nxf("dep", "add", ids.Second, ids.First);
  const { stdout, code } = await project.run("nxf", [...RUN, "--wait", "--json"]);
  const run = JSON.parse(stdout);
  expect([code === 0, statesOf(run)]).toEqual([
    false,
    { First: "closed", Second: "closed", Red: "needs_decision", Other: "closed" },
  ]);
  expect(project.git("ls-files", "x", "y", "z", "broken")).toBe("x\ny\nz");

  const { thread_id: red } = run.items.find(({ title }) => title === "Red");
  const report = await project.nxc(["report"]);
  expect([report.needs_you.length, report.done.length, report.failed]).toEqual([1, 3, []]);
  expect((await project.run("nxc", ["report"])).stdout).toContain(`nxc reply --thread ${red}`);

  await project.nxc(["reply", "--thread", red, "$ rm broken"]);
  await project.wait(red);
  expect(await project.statusOf(ids.Red)).toBe("closed");
});

test("what depends on an unlanded branch waits until that lands", async () => {
  const project = await withBacklog(
    { First: "touch x", Second: "cp x y" },
    { steps: [BUILD, TEST_ONLY] },
  );
  const { ids, nxf } = project;
  await nxf("dep", "add", ids.Second, ids.First);
  const run = await nxf(...RUN, "--wait");
  expect(statesOf(run)).toEqual({ First: "closed", Second: "blocked" });

  await project.nxc(["land", "--thread", run.items[0].thread_id]);
  expect(statesOf(await nxf(...RUN, "--wait"))).toEqual({ Second: "closed" });
});

test("three failures in a row stop the run", async () => {
  const project = await withBacklog(
    { A: "true", B: "true", C: "true", D: "true" },
    {
      steps: ["{id: build, target: coder}"],
      scripts: { coder: [reply("No good.", "--needs-rework")] },
    },
  );
  const run = await project.nxf(...RUN, "--parallel", "1", "--wait");
  expect(run.stopped.code).toBe("too_many_failures");
  expect(statesOf(run)).toEqual({ A: "failed", B: "failed", C: "failed", D: "waiting" });
  expect(await project.statusOf(project.ids.A)).not.toBe("closed");
});

test("a run outlives its host, and --stop lets what runs go on", async () => {
  const project = await withBacklog({ A: `touch x; ${until("go")}`, B: "touch y" });
  const { nxf } = project;
  const start = () => nxf(...RUN, "--parallel", "1", "--idempotency-key", "night");
  expect((await start()).run).toBe((await start()).run);
  await expect.poll(() => project.isWaiting("go")).toBe(true);
  expect((await nxf(...RUN)).error.code).toBe("run_open");
  await project.endHosts("SIGKILL");
  await nxf("run", "--stop");
  project.release("go");
  expect(statesOf(await nxf("run", "--wait"))).toEqual({ A: "closed", B: "waiting" });
  expect(project.subjects()).toEqual(["A", "Start"]);
});

test("--watch takes an item that comes later, up to --limit", async () => {
  const project = await withBacklog({});
  await project.nxf(...RUN, "--watch", "--limit", "1");
  for (const title of ["A", "B"]) await project.nxf("create", "--title", title);
  expect(statesOf(await project.nxf("run", "--wait"))).toEqual({ A: "closed", B: "waiting" });
});

test("the budget is for the whole run", async () => {
  const project = await withBacklog({ A: "touch x", B: "touch y" });
  const run = await project.nxf(...RUN, "--parallel", "1", "--budget-tokens", "1", "--wait");
  expect(run.stopped.code).toBe("run_budget_reached");
  expect(statesOf(run)).toEqual({ A: "interrupted", B: "waiting" });
  expect(project.requestsOf("coder")).toHaveLength(1);

  await project.nxc(["resume", "--thread", run.items[0].thread_id]);
  expect(await project.wait(run.items[0].thread_id)).toMatchObject({ result: "succeeded" });
});

test("a withdrawn item goes back to the board", async () => {
  const project = await withBacklog({ A: until("never") });
  await project.nxf(...RUN);
  await expect.poll(() => project.isWaiting("never")).toBe(true);
  const [{ root }] = (await project.nxc(["status"])).operations;
  await project.nxc(["withdraw", "--thread", root]);
  expect(statesOf(await project.nxf("run", "--wait"))).toEqual({ A: "failed" });
  expect(await project.statusOf(project.ids.A)).toBe("open");
});

test("an item that is put back while it runs is not taken again, and closes on its result", async () => {
  const project = await withBacklog({ A: "touch broken" });
  const [{ thread_id: thread }] = (await project.nxf(...RUN, "--wait")).items;
  await project.nxf("update", project.ids.A, "--status", "open");
  expect((await project.nxf(...RUN, "--wait")).items).toMatchObject([{ thread_id: null }]);
  await project.nxc(["reply", "--thread", thread, "--accept", "Known."]);
  expect((await project.wait(thread)).result).toBe("accepted");
  expect(await project.statusOf(project.ids.A)).toBe("closed");
});

test("an item whose branch is discarded is open again", async () => {
  const project = await withBacklog({ A: "touch x" }, { steps: [BUILD, TEST_ONLY] });
  const [{ thread_id: thread, state }] = (await project.nxf(...RUN, "--wait")).items;
  await project.nxc(["discard", "--thread", thread]);
  expect([state, await project.statusOf(project.ids.A)]).toEqual(["closed", "open"]);
});

test("a set-up that keeps failing stops the run", async () => {
  const project = await withBacklog(
    { A: "true", B: "true", C: "true", D: "true" },
    { files: { "nxs.yaml": "worktree: {setup: exit 1}" } },
  );
  const run = await project.nxf(...RUN, "--parallel", "1", "--wait");
  expect([run.stopped.code, statesOf(run).D]).toEqual(["too_many_failures", "waiting"]);
});
