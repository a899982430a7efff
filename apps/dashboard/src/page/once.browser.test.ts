// An action happens once, and to what the person was looking at.

import { apiError } from "@troupe/testing";
import { expect } from "vitest";
import { reply } from "../dashboard.fixture.js";
import { bodiesOf, browserTest, startPage } from "./browser.fixture.js";

const STRICT = {
  "nxs.yaml": "sandbox: off",
  ".nxs-personas/channels/strict.yaml": `name: strict
steps:
  - { id: build, target: coder, next: check }
  - { id: check, target: critic, on_needs_rework: build, max_passes: 2 }
`,
};

/** Presses the first such button, and again in the same place the moment that another has come there. */
async function pressTwice(page, name) {
  const cards = await page.getByRole("article").count();
  const button = page.getByRole("button", { name, exact: true }).first();
  const { x, y } = await button.boundingBox();
  // The page makes the second click itself, so that a slow machine cannot make it late.
  const second = page.evaluate(
    ([x, y, cards]) =>
      new Promise((resolve) => {
        const watcher = new MutationObserver(() => {
          if (document.querySelectorAll("article").length === cards) return;
          watcher.disconnect();
          const under = document.elementFromPoint(x + 5, y + 5);
          under.dispatchEvent(
            new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }),
          );
          resolve(under.textContent);
        });
        watcher.observe(document.body, { childList: true, subtree: true });
      }),
    [x, y, cards],
  );
  await button.click();
  expect(await second).toBe(name);
  await page.getByRole("button", { name, exact: true, disabled: false }).first().waitFor();
}

browserTest("a second click does not act on the card that slides under it", async () => {
  const failures = [apiError(401), apiError(401)];
  const { page, visit, see, ask, workspace } = await startPage({
    scripts: {
      coder: [reply("Built."), reply("Built again.")],
      critic: [reply("No.", "--needs-rework")],
      flaky: [() => failures.pop() ?? reply("Done.")],
    },
    files: STRICT,
  });
  const asked = [];
  page.on("request", (request) => asked.push(...(request.url().match(/reply|resume/) ?? [])));
  const waiting = async () =>
    (await workspace.status()).operations.filter((it) => it.needs_person).map((it) => it.root);

  const rounds = [];
  for (const body of ["One.", "Two.", "Three."]) rounds.push((await ask("strict", body)).thread_id);
  await visit("inbox");
  await see("Three.");
  await pressTwice(page, "Accept");
  expect([asked, await waiting()]).toEqual([["reply"], rounds.slice(1)]);

  // The keys press the button that has the focus, which then goes to the next card and not to its button.
  await page.getByRole("button", { name: "Accept" }).first().focus();
  await page.keyboard.press("Control+Enter");
  await page.locator("article:focus", { hasText: "Three." }).waitFor();
  await page.keyboard.press("Enter");
  expect((await workspace.wait({ thread: rounds[1] })).result).toBe("accepted");
  expect([asked, await waiting()]).toEqual([["reply", "reply"], rounds.slice(2)]);
  await workspace.withdraw({ thread: rounds[2] });

  const stuck = [(await ask("flaky", "Four.")).thread_id, (await ask("flaky", "Five.")).thread_id];
  await expect.poll(() => page.locator("article h3").allInnerTexts()).toEqual(["Four.", "Five."]);
  await pressTwice(page, "Resume");
  expect([asked.slice(2), await waiting()]).toEqual([["resume"], stuck.slice(1)]);
});

browserTest(
  "text is delivered once, and only to the question that it was written for",
  async () => {
    const questions = ["First?", "Second?", "Third?", "Fourth?", "Fifth?"];
    const { page, visit, see, press, ask, workspace } = await startPage({
      scripts: { coder: questions.map((it) => reply(it, "--escalate")) },
    });
    const { thread_id: thread } = await ask("coder");
    const field = page.getByLabel("Reply to coder");
    const replies = async () =>
      (await bodiesOf(workspace, thread)).filter((it) => it.endsWith("!"));
    /** The server gets the next such call, and the page no answer until the result is called. */
    async function inFlight(name, send) {
      let delivered;
      const delivery = new Promise((resolve) => {
        delivered = resolve;
      });
      const hold = async (route) => delivered({ route, response: await route.fetch() });
      await page.route(`**/api/${name}?*`, hold, { times: 1 });
      await send();
      return delivery;
    }
    const submit = () => page.keyboard.press("Control+Enter");
    await visit("inbox");

    await field.fill("Reloaded!");
    await inFlight("reply", submit);
    await page.reload();
    await see("Second?");
    expect(await field.inputValue()).toBe("");

    await field.fill("Typed on!");
    const { route, response } = await inFlight("reply", submit);
    await page.keyboard.type("x");
    await route.fulfill({ response });
    await see("Third?");
    await expect.poll(() => field.inputValue()).toBe("");

    await field.fill("Unanswered!");
    await (await inFlight("reply", submit)).route.abort();
    await see("did not answer");
    await see("Fourth?");
    await submit();
    await expect.poll(() => field.inputValue()).toBe("");
    expect(await replies()).toEqual(["Reloaded!", "Typed on!", "Unanswered!"]);

    await field.fill("Go ahead!");
    await workspace.reply({ thread, body: "From elsewhere." });
    await see("Fifth?");
    await see("your reply is unsent");
    await submit();
    await see("Nothing was sent");
    expect([await field.inputValue(), (await replies()).length]).toEqual(["Go ahead!", 3]);
    await press("Clear it");

    await press("Send work…");
    await page.getByLabel("To", { exact: true }).fill("coder");
    await page.getByLabel("Message").fill("More work.");
    const sent = await inFlight("send", submit);
    await page.keyboard.type("x");
    await sent.route.abort();
    await see("did not answer");
    await submit();
    await page.getByRole("heading", { name: "More work." }).waitFor();
    expect((await workspace.status({ all: true })).operations).toHaveLength(2);
  },
);

const ROLLOUT = `workflows:
  rollout:
    initialState: staging
    states:
      staging: { goal: To staging?, transitions: { approve: { target: live, actor: human } } }
      live: { goal: To everyone?, transitions: { approve: { target: done, actor: human } } }
      done: { terminal: true }
`;

browserTest("a second key press does not answer the next question on the same card", async () => {
  const refusals = (body) => [1, 2].map(() => reply(body, "--needs-rework"));
  const { page, visit, see, ask, workspace } = await startPage({
    scripts: { critic: refusals("No."), judge: refusals("Never.") },
    files: {
      "gateway.yaml": ROLLOUT,
      ".nxs-personas/channels/twice.yaml": `name: twice
steps:
  - { id: check, target: critic, on_needs_rework: check, max_passes: 2, next: judge }
  - { id: judge, target: judge, on_needs_rework: judge, max_passes: 2 }
`,
    },
  });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const focused = () => page.evaluate(() => document.activeElement.tagName);
  await workspace.workflows.start({ definitionId: "rollout" });
  const { thread_id: thread } = await ask("twice");
  await visit("inbox");

  await button("approve").press("Enter");
  await see("To everyone?");
  expect(await focused()).toBe("ARTICLE");

  // The page hears of nothing between the two questions, as when the second comes quickly.
  await button("Accept").focus();
  await page.route("**/api/status?*", (route) => route.abort());
  await workspace.reply({ thread, body: "Go on.", accept: true });
  await workspace.wait({ thread });
  await page.unrouteAll();
  // Any other operation makes the page read again.
  await ask("critic");
  await see("Never.");
  expect(await focused()).toBe("ARTICLE");
});

browserTest("a double click closes one notice", async () => {
  const { page, visit, press, ask, write } = await startPage({
    scripts: { coder: [reply("Which?", "--escalate")] },
    inRepository: true,
  });
  for (const body of ["One.", "Two."]) await ask("coder", body);
  write({ "left.txt": "" });
  await visit("inbox");
  for (const name of ["One.", "Two."]) {
    await press("Withdraw…", page.getByRole("article", { name }));
    await press("Withdraw");
  }
  const notices = page.getByRole("status");
  await notices.getByText("Two.").waitFor();
  await notices.getByRole("button").last().dblclick();
  expect(await notices.locator("p").allInnerTexts()).toEqual([expect.stringContaining("One.")]);
});
