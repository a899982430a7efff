import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { startDashboard } from "../dashboard.fixture.js";

const DIST = resolve(import.meta.dirname, "../../../..", process.env.TROUPE_DIST ?? "dist");
const executablePath = spawnSync("sh", ["-c", "command -v chromium"], {
  encoding: "utf8",
}).stdout.trim();
const MISSING = "chromium is not on PATH";

let browser;

/** The files that one worker runs share a browser. */
const testWithBrowser = test.extend({
  launched: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const args = ["--disable-gpu", "--disable-quic"];
      const launched = executablePath && (await chromium.launch({ executablePath, args }));
      await use(launched);
      if (launched) await launched.close();
    },
    { scope: "worker" },
  ],
});

/** Skipped without Chromium, unless TROUPE_TEST_ALL=1 forbids skipping. */
export function browserTest(name, run) {
  testWithBrowser(name, async ({ skip, launched }) => {
    if (!launched && process.env.TROUPE_TEST_ALL === "1") throw new Error(MISSING);
    if (!launched) skip(MISSING);
    browser = launched;
    await run();
  });
}

/** The built page in a tab of its own. An exception, a breach of the policy or a request elsewhere fails the test. */
export async function startPage(team) {
  const site = await startDashboard({ ...team, pageFolder: resolve(DIST, "dashboard") });
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!site.ports.includes(Number(new URL(request.url()).port))) faults.push(request.url());
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  return {
    ...site,
    page,
    async visit(...path) {
      await page.goto(`${site.newestUrl()}#/${path.join("/")}`);
      await page.getByText("live", { exact: true }).waitFor();
    },
    see: (text) => page.getByText(text).first().waitFor(),
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
  };
}

export const bodiesOf = async (workspace, thread) =>
  (await workspace.thread(thread)).messages.map(({ body }) => body.trim());
