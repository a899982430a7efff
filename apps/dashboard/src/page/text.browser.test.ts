// What a person or a model has written is shown whole, and stays text.

import { say } from "@troupe/testing";
import { expect } from "vitest";
import { reply } from "../dashboard.fixture.js";
import { browserTest, startPage } from "./browser.fixture.js";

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

const LOOKS_LIKE_MARKUP = [
  "__init__.py and **/*.test.js",
  "[BLOCKER]: src/auth.ts:42",
  "5~10 or 20~30",
  "def f():\n    return  1",
];

browserTest(
  "a message loses no sign, keeps its indentation, and runs in its direction",
  async () => {
    const table = "| run | result |\n|-|-|\n| `npm test | tail` | red |";
    const body = [...LOOKS_LIKE_MARKUP, "rm \u202etxt.exe", table, "שלום!"].join("\n\n");
    const { page, visit, see, ask } = await startPage({
      scripts: { coder: [reply(body, "--escalate")] },
    });
    await ask("coder", "מה קורה?");
    await visit("inbox");
    await see("שלום!");
    const message = page.locator(".markdown");
    expect(await message.locator("p").allInnerTexts()).toEqual([
      ...LOOKS_LIKE_MARKUP,
      "rm \\u202etxt.exe",
      "שלום!",
    ]);
    expect(await message.locator("td").allInnerTexts()).toEqual(["npm test | tail", "red"]);
    expect(await page.locator(":is(h3, p):dir(rtl)").allInnerTexts()).toEqual([
      "מה קורה?",
      "שלום!",
    ]);
  },
);
