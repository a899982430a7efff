import { gate } from "@troupe/testing/fixtures";
import { expect } from "vitest";
import { reply } from "../dashboard.fixture.js";
import { browserTest, startPage } from "./browser.fixture.js";

const entryIn = (page, list, name) =>
  page.getByRole("region", { name: list }).getByRole("link", { name });

/** The page gets no answer to the calls whose input matches, until the result is called. */
async function holdCalls(page, name, matches) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(`**/api/${name}?*`, async (route) => {
    if (matches(route.request().postDataJSON())) await released;
    await route.continue();
  });
  return release;
}

for (const late of ["Open", "Finished"]) {
  browserTest(
    `an operation ends while ${late} is slow: it is listed once, with the focus`,
    async () => {
      const answering = gate(reply("Took it."));
      const { page, visit, see, start, ask } = await startPage({
        scripts: { coder: [answering], critic: [reply("Fine.")] },
      });
      await ask("critic", "Earlier.");
      const thread = await start("coder", "Slow.");
      await visit("operations");
      await entryIn(page, "Finished", "Earlier.").waitFor();
      await entryIn(page, "Open", "Slow.").focus();

      const isLate = ({ all = false }) => all === (late === "Finished");
      const release = await holdCalls(page, "status", isLate);
      const heardOfTheEnd = page.waitForResponse(
        async (response) =>
          response.url().includes("/api/status") &&
          !(await response.json()).operations.some(({ root, open }) => root === thread && open),
      );
      answering.open();
      await heardOfTheEnd;
      await page.evaluate(() => new Promise((go) => requestAnimationFrame(() => setTimeout(go))));
      expect(await page.locator("aside .title").allTextContents()).toEqual(["Slow.", "Earlier."]);

      release();
      await entryIn(page, "Finished", "Slow.").waitFor();
      await page.keyboard.press("Enter");
      await see("Took it.");
      await page.unrouteAll({ behavior: "wait" });
    },
  );
}

for (const [late, early] of [
  ["open", "in_progress"],
  ["in_progress", "open"],
]) {
  browserTest(`an item keeps the focus in its next column, when ${early} loads first`, async () => {
    const { page, visit, workspace } = await startPage({});
    const { id } = await workspace.board.create({ title: "Fix it" });
    await visit("board");
    const before = entryIn(page, "Open", "Fix it");
    const after = entryIn(page, "In progress", "Fix it");
    await before.focus();

    const release = await holdCalls(page, "items", ({ status }) => status === late);
    await workspace.board.claim(id);
    await (early === "open" ? before.waitFor({ state: "detached" }) : after.waitFor());
    release();
    await after.and(page.locator(":focus")).waitFor();
    expect(await before.count()).toBe(0);
    await page.unrouteAll({ behavior: "wait" });
  });
}

browserTest("an operation under way keeps the focus when it comes to need a person", async () => {
  const asking = gate(reply("Which?", "--escalate"));
  const { page, visit, start } = await startPage({ scripts: { coder: [asking] } });
  await start("coder", "Slow.");
  await visit("inbox");
  await entryIn(page, "Under way", "Slow.").focus();
  asking.open();
  await entryIn(page, "Needs you", "Slow.").and(page.locator(":focus")).waitFor();
  await page.keyboard.press("r");
  expect(await page.getByLabel("Reply to coder").and(page.locator(":focus")).count()).toBe(1);
});

browserTest("an item that comes back does not take the focus from where it was put", async () => {
  const { page, visit, workspace } = await startPage({});
  const { id } = await workspace.board.create({ title: "Fix it" });
  await workspace.board.create({ title: "Test it" });
  await visit("board");
  await entryIn(page, "Open", "Fix it").focus();

  const release = await holdCalls(page, "items", ({ status }) => status === "in_progress");
  await workspace.board.claim(id);
  await entryIn(page, "Open", "Fix it").waitFor({ state: "detached" });
  await page.keyboard.press("j");
  release();
  await entryIn(page, "In progress", "Fix it").waitFor();
  expect(await page.locator(":focus .title").allTextContents()).toEqual(["Test it"]);
  await page.unrouteAll({ behavior: "wait" });
});
