import { apiError } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect } from "vitest";
import { ASKS, bash, persona, reply } from "../dashboard.fixture.js";
import { bodiesOf, browserTest, startPage } from "./browser.fixture.js";

const FIX = {
  ".nxs-personas/channels/fix.yaml": `name: fix
members: []
steps:
  - { id: build, target: coder, next: check }
  - { id: check, target: critic, on_needs_rework: build, max_passes: 2, next: ship }
  - { id: ship, target: shipper }
`,
};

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
  const command = 'echo "<b>push</b>"\necho again';
  const { page, visit, see, press, ask, workspace } = await startPage({
    files: { "gateway.yaml": 'guards: [{kind: approval, before: ["Bash(echo *)"]}]' },
    scripts: { coder: [bash(command), reply("Pushed.")] },
  });
  const { thread_id: thread } = await ask("coder", "Push.");
  await visit("inbox");
  expect(await page.getByRole("article").locator("pre").textContent()).toBe(command);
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

browserTest("resuming goes on after a failure, and after a budget once it is raised", async () => {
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
});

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

browserTest("typed text outlives updates, a lost connection, a reload and a new port", async () => {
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
});
