import { join } from "node:path";
import { say } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { ASKS, bash, reply } from "../dashboard.fixture.js";
import { browserTest, startPage } from "./browser.fixture.js";

const RULES = {
  "gateway.yaml": `skills:
  deploy.git.push-safely: { verb: implement, lifecycle: stable, title: How to push, body: Never push to main. }
  review.style.house: { verb: review, lifecycle: stable, title: Our style, body: Short names. }
guards:
  - { kind: guidance_acknowledged, subject: deploy.git.push-safely, before: ["Bash(echo push*)"] }
`,
};

browserTest("work is sent, followed and answered by keyboard alone", async () => {
  const { page, visit, see, workspace } = await startPage({ scripts: { coder: ASKS } });
  const { keyboard } = page;
  const keys = async (...names) => {
    for (const name of names) await keyboard.press(name);
  };
  const focused = (selector) => page.locator(`${selector}:focus-visible`).waitFor();
  await visit("inbox");
  await keys("n");
  await focused("input");
  await keyboard.type("codr");
  await keys("Tab");
  await keyboard.type("Try 1, j and k.");
  await keys("Control+Enter");
  await page.getByRole("alert").getByText("coder").waitFor();
  await keys("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await keys("n");
  await focused("textarea");
  await keys("Shift+Tab");
  await keyboard.type("coder");
  await keys("Control+Enter");
  await page.getByRole("heading", { name: "Try 1, j and k." }).waitFor();

  await keys("2");
  await page.getByRole("article", { name: "Try 1, j and k." }).waitFor();
  await keys("j");
  await focused("article a");
  expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineWidth)).toBe(
    "2px",
  );
  await keys("r");
  await keyboard.type("The first.");
  await keys("Control+Enter");
  await see("Nothing needs you");
  await keys("3");
  await page.getByRole("region", { name: "Finished" }).getByRole("link").waitFor();
  await keys("j", "Enter");
  await see("Took it.");
  await keys("l");
  await focused(".timeline a");
  await keys("?");
  await page.getByRole("dialog", { name: "Keys" }).waitFor();
  expect((await workspace.status({ all: true })).operations).toHaveLength(1);
});

browserTest(
  "a running transcript grows, and shows the held call with its rule as it was",
  async () => {
    const pushing = gate([say("Pushing *now*."), bash("echo push")]);
    const answering = gate(reply("Pushed."));
    const { page, visit, see, press, start, write } = await startPage({
      scripts: { coder: [bash("seq 41 43"), pushing, bash("echo push"), answering] },
      files: RULES,
    });
    await visit("operations", await start("coder"));
    const transcript = page.getByRole("region", { name: "Transcript" });
    await transcript.getByText("seq 41 43").click();
    const output = transcript.locator("pre", { hasText: "42" });
    await output.waitFor();
    pushing.open();
    await transcript.getByText("held", { exact: true }).waitFor();
    await expect.poll(() => transcript.getByText("echo push").count()).toBe(2);
    expect(await output.isVisible()).toBe(true);
    answering.open();
    await page.getByRole("region", { name: "Messages" }).getByText("Pushed.").waitFor();
    write({ "gateway.yaml": RULES["gateway.yaml"].replace("Never push", "Always push") });
    await transcript.getByRole("link", { name: "deploy.git.push-safely" }).click();
    await press("Read the files again");
    await see("Never push to main.");
    await page.getByRole("link", { name: "The rule has changed since." }).click();
    await see("Always push to main.");
  },
);

browserTest("the board, the rules, the usage and the team's problems are shown", async () => {
  const { page, visit, see, ask, write, workspace } = await startPage({
    scripts: { coder: [reply("Done.")] },
    files: RULES,
  });
  await visit("board");
  const { id } = await workspace.board.create({ title: "Fix it", description: "Soon, please." });
  await page.getByRole("region", { name: "Open" }).getByText("Fix it").waitFor();
  await workspace.board.claim(id);
  await page.getByRole("region", { name: "In progress" }).getByText("Fix it").click();
  await see("Soon, please.");

  await visit("rules");
  await page.getByRole("searchbox").fill("push");
  const hits = page.getByRole("region", { name: "Best matches" }).locator(".title");
  await expect.poll(() => hits.allTextContents()).toEqual(["How to push"]);

  await ask("coder");
  await visit("usage");
  await page.getByRole("table", { name: "Persona" }).getByText("coder").waitFor();

  write({ ".nxs-personas/channels/bad.yaml": "name: bad\nmembers: [coder]\nflow: sideways\n" });
  await visit("team");
  await page.getByRole("region", { name: "Problems" }).getByText("bad.yaml:3:").waitFor();
});

browserTest("a channel's graph shows the steps that run a command or land", async () => {
  const { page, visit, write } = await startPage({ scripts: {} });
  const steps = "[{id: test, run: npm test -- --coverage --bail}, {id: end, land: merge}]";
  write({
    ".nxs-personas/channels/ship.yaml": `name: ship\nworking_tree: worktree\nsteps: ${steps}\n`,
  });
  await visit("team");
  const graph = page.getByRole("img", { name: "ship: test, end" });
  await graph.getByText("$ npm test -- --coverage…").waitFor();
  await graph.getByText("land: merge").waitFor();
});

browserTest("what the engine says of other machines is shown", async () => {
  const { page, visit, see, ask } = await startPage({ scripts: { coder: [reply("Done.")] } });
  const { thread_id } = await ask("coder");
  // The real answers, with the fields that a workspace adds once it syncs.
  const amend = (name, change) =>
    page.route(`**/api/${name}*`, async (route) => {
      await route.fulfill({ json: change(await (await route.fetch()).json()) });
    });
  const machine = { id: "m_1", name: "attic", here: false };
  await amend("status", ({ operations }) => ({
    operations: operations.map((operation) => ({ ...operation, machine, untrusted: true })),
    warnings: [{ code: "behind", msg: "The relay is out of reach." }],
  }));
  const order = { id: "o_1", kind: "resume", from: "user", body: null, at: "2030-01-01T00:00:00Z" };
  const refusal = { code: "no", msg: "Nothing is interrupted." };
  await amend("thread", (thread) => ({ ...thread, orders: [{ ...order, machine, refusal }] }));

  await visit("operations", thread_id);
  await page.locator(".heading").getByText("on attic").waitFor();
  await page.locator(".heading").getByText("untrusted").waitFor();
  await see("The relay is out of reach.");
  await see("Refused: Nothing is interrupted.");
  await page.unrouteAll({ behavior: "wait" });
});

/** Copies the one stored operation under new ids, since running so many would take minutes. */
function multiply(workspace, { thread_id, session }, copies) {
  const db = new Database(join(workspace.root, ".nxs/workspace.db"));
  const renamed = (column) =>
    `replace(replace(replace(${column}, @thread_id, 't_' || n), @session, 's_' || n), 'Job 0', 'Job ' || n)`;
  const tables = {
    operations: ["id", "newest_event", "open", "record"],
    threads: ["id", "operation", "record"],
    sessions: ["id", "operation", "record"],
  };
  for (const [table, columns] of Object.entries(tables)) {
    db.prepare(
      `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < @copies)
       INSERT INTO ${table} (${columns}) SELECT ${columns.map(renamed)} FROM numbers, ${table}`,
    ).run({ thread_id, session, copies });
  }
  db.close();
}

browserTest("of 10,000 finished operations, one page is loaded and drawn", async () => {
  const { page, visit, see, press, ask, workspace } = await startPage({
    scripts: { coder: [reply("Done.")] },
  });
  const first = await ask("coder", "Job 0");
  await expect.poll(async () => (await workspace.status()).operations).toEqual([]);
  multiply(workspace, first, 9_999);
  const loaded = [];
  await page.route("**/api/status*", async (route) => {
    const response = await route.fetch();
    loaded.push((await response.json()).operations.length);
    await route.fulfill({ response });
  });
  const titles = () => page.locator("aside .title").allTextContents();
  const jobsFrom = (newest) => Array.from({ length: 50 }, (_, place) => `Job ${newest - place}`);

  await visit("operations");
  await expect.poll(titles).toEqual(jobsFrom(9_999));
  await press("Older");
  await expect.poll(titles).toEqual(jobsFrom(9_949));
  await press("Newer");
  await page.getByRole("link", { name: "Job 9999" }).waitFor();
  await ask("coder", "One more.");
  await see("One more.");
  await page.unrouteAll({ behavior: "wait" });
  expect(Math.max(...loaded)).toBe(51);
  expect(await page.locator("*").count()).toBeLessThan(1_000);

  await page.getByRole("searchbox").fill("Job 0");
  await page.getByRole("region", { name: "Messages" }).getByRole("link").click();
  await page.getByRole("heading", { name: "Job 0" }).waitFor();
});
