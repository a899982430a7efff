import { gate } from "@troupe/testing/fixtures";
import { expect } from "vitest";
import { bash, persona, reply } from "../dashboard.fixture.js";
import { browserTest, startPage } from "./browser.fixture.js";

const BACKLOG = {
  "nxs.yaml": "sandbox: off",
  "greeting.txt": "Hello, old world.\n",
  "gone.txt": "gone\n",
  ".nxs-personas/channels/change.yaml": `name: change
working_tree: worktree
steps:
  - { id: build, target: coder, next: test }
  - { id: test, run: "seq 20000; echo '<b>checked</b>'; test ! -e broken" }
`,
};

const GOOD = "seq 5000 > 'é big.txt'; echo 'Hello, new world.' > greeting.txt; rm gone.txt";

browserTest("a backlog is run, steered, reviewed, landed and discarded on the page", async () => {
  const building = gate(bash(GOOD));
  const isGood = ({ body }) => JSON.stringify(body.messages[0]).includes("Greet");
  const { page, visit, see, press, git, write, workspace } = await startPage({
    scripts: {
      coder: [
        (request) => (isGood(request) ? building(request) : bash("touch broken")),
        ({ lastText }) => reply(lastText.includes("Be brief.") ? "Brief." : "Built."),
      ],
    },
    files: BACKLOG,
    inRepository: true,
  });
  const { board } = workspace;
  const greet = await board.create({ title: "Greet anew", priority: 0 });
  await board.create({ title: "Break it", priority: 1 });
  const { id } = await board.create({ title: "Wave", dependsOn: [greet.id] });
  await board.addNote(id, "With the left hand.");
  await visit("board", id);
  await see("With the left hand.");
  const blockers = page.getByRole("region", { name: "Depends on" });
  expect(await blockers.locator("p").innerText()).toMatch(/^Greet anew\s+open$/);
  await press("Back to the board");
  await see("waits for “Greet anew”, open");

  await press("Start a run…");
  await page.getByLabel("To", { exact: true }).fill("change");
  await page.getByRole("checkbox").check();
  await press("Start");
  await see("1 waiting for you");
  await press("Stop the run");
  await see("user has stopped it");
  await page.getByRole("region", { name: "Run" }).getByText("Greet anew").click();
  await press("Steer…");
  await page.getByLabel("Your words").fill("Be brief.");
  await press("Steer");
  await see("Told coder.");
  building.open();

  await page.getByRole("region", { name: "Ready to land" }).getByText("Greet anew").waitFor();
  await page.getByRole("region", { name: "Answer" }).getByText("Brief.").waitFor();
  const files = page.getByRole("list", { name: "Changed files" }).getByRole("listitem");
  expect((await files.allTextContents()).map((it) => it.replace(/\s+/g, " ").trim())).toEqual([
    "deleted gone.txt −1",
    "changed greeting.txt +1 −1",
    "created é big.txt +5,000",
  ]);
  expect(await page.locator("mark").allTextContents()).toEqual(["old", "new"]);
  const isLaidOut = (row) => row.checkVisibility({ contentVisibilityAuto: true });
  const lastRow = page.locator("ins").last();
  expect([await lastRow.textContent(), await lastRow.evaluate(isLaidOut)]).toEqual(["5000", false]);

  const thread = (await board.show(greet.id)).threads[0];
  for (const act of [workspace.land, workspace.discard]) {
    await expect(act({ thread, commit: "0" })).rejects.toMatchObject({ code: "branch_changed" });
  }
  write({ "greeting.txt": "Mine.\n" });
  await press("Land");
  const why = page.getByRole("region", { name: "Why land did not pass" });
  expect(await why.innerText()).toMatch(/greeting\.txt/);
  expect(await why.innerText()).not.toContain("nxc");
  git("checkout", "-q", "greeting.txt");
  await press("Land");
  await see("landed on main as");
  expect(git("show", "main:greeting.txt")).toBe("Hello, new world.\n");

  await page.keyboard.press("]");
  const log = page.getByRole("log", { name: "test, pass 1" });
  await page.getByRole("region", { name: "Checks" }).getByText("exited with 1").click();
  await log.getByText("<b>checked</b>").waitFor();
  await log.getByRole("button", { name: "earlier bytes" }).click();
  await log.getByText(/^1\n2\n3\n/).waitFor();
  expect(await page.getByRole("button", { name: "Land" }).count()).toBe(0);
  await press("Withdraw…");
  await press("Withdraw");
  await press("Discard…");
  await press("Discard");
  await see("git branch troupe/break-it");
  expect(git("branch", "--format=%(refname:short)")).toBe("main\n");
});

browserTest(
  "older work that waits to land is found, and one long line buries nothing",
  async () => {
    const { page, visit, see, press, ask } = await startPage({
      scripts: { coder: [bash("seq -s, 20000 > min.js"), reply("Built.")] },
      files: BACKLOG,
      inRepository: true,
    });
    await ask("change", "Minify.");
    // The first period is cut to a millisecond, so the work lies before it.
    await page.route("**/api/*", (route) =>
      route.continue({
        postData: route
          .request()
          .postData()
          .replace(`${12 * 3_600_000}`, "1"),
      }),
    );
    await visit();
    await see("1 earlier change is ready to land");
    await press("Show 7 days");
    await page.getByRole("region", { name: "Ready to land" }).getByText("Minify.").click();
    const line = page.locator("ins");
    await line.scrollIntoViewIfNeeded();
    expect(await line.textContent()).toMatch(/^1,2,.*,20000$/);
    expect((await line.boundingBox()).height).toBeLessThan(page.viewportSize().height / 2);
  },
);

browserTest("a run's item is not green when a persona's last command failed", async () => {
  const { page, visit, workspace } = await startPage({
    scripts: { coder: [bash("exit 3"), reply("Done.")] },
  });
  await workspace.board.create({ title: "Test it" });
  await workspace.runs.wait(await workspace.runs.start({ to: "coder" }));
  await visit("board");
  const row = page.getByRole("region", { name: "Run" }).getByRole("link");
  await row.getByText("last command failed").waitFor();
  expect(await row.locator(".done").count()).toBe(0);
});

const NESTED = {
  "nxs.yaml": `sandbox: off
schedules: [{ name: morning, cron: "30 6 * * *", timezone: Asia/Tokyo, to: coder, message: Look. }]`,
  "kept.txt": "one\n",
  "gone.txt": "gone\n",
  ".nxs-personas/channels/inner.yaml": "name: inner\nmembers: [critic]",
  ".nxs-personas/channels/outer.yaml": "name: outer\nmembers: [inner, coder]\nflow: sequential",
};

browserTest("what went wrong is shown, and a broken file hides nothing else", async () => {
  const judging = gate(reply("Fine."));
  const edits = "echo new > made.txt; echo two >> kept.txt; rm gone.txt";
  const retried = bash("test -e made.txt");
  const { page, visit, see, press, ask, start, write, workspace } = await startPage({
    scripts: {
      coder: [retried, bash(edits), retried, bash("echo 1 test failed; exit 3"), reply("Done.")],
      critic: [judging],
      judge: [reply("Not good.", "--needs-rework")],
    },
    files: NESTED,
    inRepository: true,
  });
  await ask("coder", "Edit in place.");
  await workspace.run({ to: "judge", body: "Judge it." });
  await visit();
  const failed = page.getByRole("region", { name: "Failed" }).getByRole("link");
  expect(await failed.innerText()).toContain("judge asked for rework");
  expect(await failed.locator(".done").count()).toBe(0);
  await page.getByRole("region", { name: "Done" }).getByText("last command failed").click();
  await page.getByRole("navigation", { name: "Parts" }).getByText("last command failed").waitFor();
  const calls = page.getByRole("region", { name: "Failed tool calls" }).locator(".badge");
  expect(await calls.allTextContents()).toEqual(["failed, and passed later", "failed"]);
  await expect
    .poll(() => page.locator(".files .path").allTextContents())
    .toEqual(["gone.txt", "kept.txt", "made.txt"]);
  await page.getByRole("link", { name: "Threads" }).click();
  await expect.poll(() => page.locator(".transcript .badge.failed").count()).toBe(2);

  await visit("inbox");
  await page
    .getByRole("article", { name: "Judge it." })
    .getByText("answered, but failed")
    .waitFor();
  await press("Dismiss");
  await see("Nothing needs you");

  await visit("schedules");
  await page.getByRole("article", { name: "morning" }).getByText("06:30").waitFor();

  const thread = await start("outer");
  await judging.asked;
  write(persona("judge", "nxs: { stage: nonsense }"));
  await visit("team");
  await page.getByRole("region", { name: "Problems" }).getByText("judge/SKILL.md:").waitFor();
  await page.getByRole("button", { name: "Send to coder" }).waitFor();
  write({ ".nxs-personas/channels/outer.yaml": "name: [" });
  await visit("operations", thread);
  await page
    .getByRole("img", { name: "outer: inner (current), coder" })
    .getByText("channel")
    .waitFor();
  await page
    .getByRole("region", { name: "Threads" })
    .getByText("inner (channel)")
    .first()
    .waitFor();
  await workspace.withdraw({ thread });
});

const RELEASE = `skills:
  review.release.notes: { verb: review, lifecycle: stable, body: Name every change. }
workflows:
  release:
    initialState: approving
    initialContext: { targets: [{ id: 1, name: Staging }, { id: 2, name: Production }] }
    states:
      approving:
        goal: Choose where it goes.
        transitions:
          approve:
            target: shipped
            actor: human
            guards: [{ kind: guidance_acknowledged, subject: review.release.notes }]
            choices: { field: target, from: $.context.targets, value: id, title: name }
            inputSchema: { type: object, properties: { share: { type: integer } } }
            output: { target: $.arguments.target, share: $.arguments.share }
          reject: { target: shipped, actor: human }
      shipped: { terminal: true }
`;

browserTest("a workflow's choices are offered, and a search leads to its message", async () => {
  const holding = gate(reply("Done."));
  const { page, visit, see, press, start, workspace } = await startPage({
    scripts: { coder: [holding] },
    files: { "gateway.yaml": RELEASE },
  });
  await visit("inbox");
  const { workflow } = await workspace.workflows.start({ definitionId: "release" });
  await see("Choose where it goes.");
  await page.getByLabel("Production").check();
  await page.getByLabel("share").fill("25");
  await press("approve");
  await page.getByRole("alert").getByText("review.release.notes").waitFor();
  await page.getByText("Read the rule").click();
  await see("Name every change.");
  await press("approve");
  await see("Nothing needs you");
  const { context } = await workspace.workflows.get({ workflowId: workflow.id });
  expect(context).toMatchObject({ target: 2, share: 25 });

  const thread = await start("coder");
  for (let n = 0; n < 60; n++) {
    const body = n === 50 ? "Remember the migrations. 請求書を確認する" : `Remember number ${n}.`;
    await workspace.steer({ thread, body });
  }
  await visit("operations");
  const hits = page.getByRole("region", { name: "Messages", exact: true });
  await page.getByRole("searchbox").fill("rememb");
  await hits.getByRole("heading", { name: "Messages 60" }).waitFor();
  await press("Show more");
  await expect.poll(() => hits.getByRole("link").count()).toBe(60);
  await page.getByRole("searchbox").fill("確認");
  await hits.getByRole("heading", { name: "Messages 1" }).waitFor();
  await hits.getByRole("link").click();
  const found = page.locator(".message[aria-current]", { hasText: "migrations" });
  const isInSight = (card) => {
    const { x, y, height } = card.getBoundingClientRect();
    return card.contains(document.elementFromPoint(x + 20, y + height / 2));
  };
  await expect.poll(() => found.evaluate(isInSight)).toBe(true);
  await workspace.withdraw({ thread });
});
