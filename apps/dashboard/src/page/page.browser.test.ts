import { join } from "node:path";
import { apiError, say } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import Database from "better-sqlite3";
import { describe, expect } from "vitest";
import { bash, persona, reply } from "../dashboard.fixture.js";
import { bodiesOf, browserTest, startPage } from "./browser.fixture.js";

const ASKS = [reply("Which **one**?", "--escalate"), reply("Took it.")];
const FIX = {
  ".nxs-personas/channels/fix.yaml": `name: fix
members: []
steps:
  - { id: build, target: coder, next: check }
  - { id: check, target: critic, on_needs_rework: build, max_passes: 2, next: ship }
  - { id: ship, target: shipper }
`,
};
const RULES = {
  "gateway.yaml": `skills:
  deploy.git.push-safely: { verb: implement, lifecycle: stable, title: How to push, body: Never push to main. }
  review.style.house: { verb: review, lifecycle: stable, title: Our style, body: Short names. }
guards:
  - { kind: guidance_acknowledged, subject: deploy.git.push-safely, before: ["Bash(echo push*)"] }
`,
};

describe("the inbox", () => {
  browserTest("a question arrives by itself, and a reply answers it", async () => {
    const { page, visit, see, press, ask, workspace } = await startPage({
      scripts: { coder: ASKS },
    });
    await visit("inbox");
    await see("Nothing needs you");
    const { thread_id: thread } = await ask("coder", "Pick one.");
    await page.locator("article strong", { hasText: "one" }).waitFor();
    await expect.poll(() => page.title()).toMatch(/^\(1\) /);
    expect(await page.getByRole("button", { name: "Accept" }).count()).toBe(0);

    await page.getByLabel("Reply to coder").fill("The second.");
    await press("Reply");
    await see("Nothing needs you");
    await workspace.wait({ thread });
    expect((await bodiesOf(workspace, thread)).slice(2)).toEqual(["The second.", "Took it."]);
  });

  browserTest("a call that waits shows its input, and runs once it is approved", async () => {
    const { visit, see, press, ask, workspace } = await startPage({
      files: { "gateway.yaml": 'guards: [{kind: approval, before: ["Bash(echo *)"]}]' },
      scripts: { coder: [bash("echo '<b>push</b>'"), reply("Pushed.")] },
    });
    const { thread_id: thread } = await ask("coder", "Push.");
    await visit("inbox");
    await see("echo '<b>push</b>'");
    await press("Approve");
    await see("Nothing needs you");
    expect((await workspace.wait({ thread })).answer.trim()).toBe("Pushed.");
  });

  browserTest("accepting a round that is out of passes moves it to its next step", async () => {
    const shipping = gate(reply("Shipped."));
    const critic = [reply("Bad names.", "--needs-rework")];
    const coder = [reply("Built."), reply("Built again.")];
    const { page, visit, see, press, ask, workspace } = await startPage({
      scripts: { coder, critic, shipper: [shipping] },
      files: FIX,
    });
    const { thread_id: thread } = await ask("fix");
    await visit("inbox");
    await see("Bad names.");
    await see("The passes are used up");
    await press("Accept");
    await see("shipper working");
    const graph = { name: "fix: build, check, ship (current), check may send back to build" };
    for (const path of [["team"], ["operations", thread]]) {
      await visit(...path);
      await page.getByRole("img", graph).waitFor();
    }
    shipping.open();
    expect((await workspace.wait({ thread })).outcome).toBe("answered");
    await page.getByRole("img", graph).waitFor({ state: "detached" });
  });

  browserTest(
    "resuming goes on after a failure, and after a budget once it is raised",
    async () => {
      const failures = [apiError(401)];
      const { page, visit, see, press, ask, workspace } = await startPage({
        scripts: {
          coder: [() => failures.pop() ?? reply("Done.")],
          spender: [bash("true"), reply("Spent.")],
        },
        files: persona("spender", "nxs: { budget: { tokens: 10 } }"),
      });
      const failed = await ask("coder");
      await visit("inbox");
      await press("Resume");
      await see("Nothing needs you");
      expect((await workspace.wait({ thread: failed.thread_id })).outcome).toBe("answered");

      const spent = await ask("spender");
      await see("budget reached");
      expect(await page.getByRole("article").innerText()).not.toContain("nxc");
      await page.getByLabel("in tokens").fill("11");
      await press("Resume");
      await page.getByRole("alert").waitFor();
      expect(await page.getByLabel("in tokens").inputValue()).toBe("11");
      await page.getByLabel("in tokens").fill("5000000");
      await press("Resume");
      await see("Nothing needs you");
      expect((await workspace.wait({ thread: spent.thread_id })).outcome).toBe("answered");
    },
  );

  browserTest("what can only be withdrawn is here, and offers nothing else", async () => {
    const answering = gate(reply("Done."));
    const { page, visit, see, start, workspace } = await startPage({
      scripts: { coder: [answering] },
    });
    const thread = await start("coder");
    const stuck = { needs_person: true, actions: [{ kind: "withdraw" }] };
    let change;
    await page.route("**/api/status*", async (route) => {
      const { operations } = await (await route.fetch()).json();
      await route.fulfill({
        json: { operations: operations.map((it) => ({ ...it, ...stuck, ...change })) },
      });
    });
    const buttons = () => page.getByRole("article").getByRole("button").allTextContents();

    change = { untrusted: true, machine: { id: "m_1", name: "attic", here: true } };
    await visit("inbox");
    await see("it will not start here");
    expect(await buttons()).toEqual(["Withdraw…"]);

    change = { interrupted: true, cause: { code: "budget_unenforceable", msg: "No price." } };
    await page.reload();
    await see("No price.");
    expect(await buttons()).toEqual(["Withdraw…"]);

    await page.unrouteAll({ behavior: "wait" });
    answering.open();
    await workspace.wait({ thread });
  });

  browserTest("a reply to a thread that is gone can be read and discarded", async () => {
    const { page, visit, see, press, workspace } = await startPage({});
    const draft = { key: "k", name: "reply:t_gone", fields: { text: "Half a thought" } };
    await workspace.writePageRecord("drafts", "k", { ...draft, about: null, editedAt: 0 });
    await visit("inbox");
    await page.getByRole("alert").getByText("t_gone").waitFor();
    await see("Half a thought");
    await press("Discard this reply");
    await see("Nothing needs you");
  });

  browserTest("withdrawing asks first, and names what is left until that is closed", async () => {
    const { page, visit, see, press, ask, write, workspace } = await startPage({
      scripts: { coder: ASKS },
      inRepository: true,
    });
    const { thread_id: thread } = await ask("coder");
    const left = ["a.txt", ...[1, 2, 3, 4, 5].map((n) => `new/${n}.txt`)];
    write(Object.fromEntries(left.map((file) => [file, ""])));
    await page.clock.install();
    await visit("inbox");
    await press("Withdraw…");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect((await workspace.status()).operations).toHaveLength(1);
    await press("Withdraw…");
    await press("Withdraw");
    await see("Nothing needs you");
    expect((await workspace.thread(thread)).state).toBe("withdrawn");
    await see("6 uncommitted files");
    await page.clock.runFor(10_000);
    expect(await page.getByRole("status").locator("pre").innerText()).toBe(left.join("\n"));
  });

  browserTest(
    "typed text outlives updates, a lost connection, a reload and a new port",
    async () => {
      const site = await startPage({ scripts: { coder: ASKS } });
      const { page, see, press, workspace } = site;
      const { thread_id: thread } = await site.ask("coder", "First.");
      await site.visit("inbox");
      const field = page.getByRole("article", { name: "First." }).getByRole("textbox");
      await field.fill("Half a");
      await site.ask("coder", "Second.");
      await see("Second.");
      await workspace.reply({ thread, body: "From the terminal." });
      await see("your reply is unsent");
      await page.keyboard.type(" thought");
      expect(await field.inputValue()).toBe("Half a thought");

      await site.stop();
      await see("The connection is lost");
      await press("Reply", page.getByRole("article", { name: "First." }));
      await see("did not answer");
      await site.ask("coder", "Third.");
      await site.restart();
      await see("Third.");
      // The reload after the failed reply can bring that card before the stream has reconnected.
      await page.getByText("live", { exact: true }).waitFor();
      expect(await page.getByText("The connection is lost").count()).toBe(0);
      await page.reload();
      expect(await field.inputValue()).toBe("Half a thought");

      await site.stop();
      await site.restart({ token: "another" });
      await see("This link is out of date");
      await page.reload();
      await page.getByRole("heading", { name: "This link is out of date" }).waitFor();
      expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);

      await site.stop();
      await site.restart({ port: 0, token: undefined });
      await site.visit("inbox");
      expect(await field.inputValue()).toBe("Half a thought");
    },
  );
});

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

/** Every address in it is the dashboard's own, or one that is only ever shown. */
const HOSTILE = `# Report
<script>document.title = "ran"</script>

<img src="/icon.svg" onerror="document.title = 'ran'"> <iframe src="/"></iframe>

<style>body { display: none }</style>

[a](javascript:document.title='ran') [b](JaVa&#83;cript:x) [c](data:text/html,x) [d](/api/withdraw)
<javascript:x> [e][ref] ![pixel](https://example.invalid/p.png) [docs](https://example.invalid/?a=1&amp;b=2)

[ref]: vbscript:x

| x |
| - |
| <b onclick="x">1 &lt; 2</b> |

\`rm \u202etxt.exe\`

${"> ".repeat(200)}deep`;

browserTest("a model's Markdown is drawn, and can run or load nothing", async () => {
  const { page, visit, ask } = await startPage({
    scripts: { coder: [[say(HOSTILE), reply(HOSTILE, "--escalate")]] },
  });
  const { thread_id } = await ask("coder", "<img src=/icon.svg> *subject*");
  await visit("operations", thread_id);
  // As the question, as a message and in the transcript.
  await expect.poll(() => page.getByRole("heading", { name: "Report" }).count()).toBe(3);

  const active = "script, img, iframe, style, [onerror], [onclick]";
  expect(await page.locator("body").locator(active).count()).toBe(0);
  const links = await page.locator(".markdown a").evaluateAll((all) => all.map((a) => a.href));
  expect(new Set(links)).toEqual(
    new Set(["https://example.invalid/p.png", "https://example.invalid/?a=1&b=2"]),
  );
  const text = await page.locator(".message.escalation").innerText();
  expect(text).toContain('<script>document.title = "ran"</script>');
  expect(text).toContain('<b onclick="x">1 < 2</b>');
  expect(text).toContain("rm \\u202etxt.exe");
  expect(text).toContain("deep");
  await page.locator(".message.escalation").getByRole("button", { name: "Raw text" }).click();
  await expect
    .poll(() => page.locator(".message.escalation .markdown").textContent())
    .toBe(`${HOSTILE.replace("\u202e", "\\u202e")}\n`);
  expect(await page.locator("h1").innerText()).toBe("<img src=/icon.svg> *subject*");
  expect(await page.title()).not.toBe("ran");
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
