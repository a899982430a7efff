// Makes docs/dashboard.png again. It needs a fresh bundle, and chromium on PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { DIST, ROOT } from "../checkout/paths.mjs";
import { PROJECT } from "../demo/project.mjs";
import { demoScript } from "../demo/script.mjs";
import { callTool, say, startRig } from "../rig/rig.mjs";

const SHOWN = "Share out the odd cents";
const LANDED = "Add a tip";

/** The starter team has worked the demo's backlog, and a person has landed one of its changes. */
async function workBacklog(rig) {
  const git = (...args) => execFileSync("git", args, { cwd, env: rig.env, stdio: "pipe" });
  const cwd = join(rig.root, "bills");
  git("init", "--initial-branch=main");
  git("config", "user.name", "demo");
  git("config", "user.email", "demo@example.invalid");
  const commitAll = (subject) => {
    git("add", ".");
    git("commit", "-m", subject);
  };
  commitAll("Split a bill");
  const workspace = await rig.open({ cwd, host: "in-process" });
  try {
    await workspace.init();
    commitAll("Add the team");
    await workspace.board.import(PROJECT["TODO.md"]);
    const { items } = await workspace.runs.wait(await workspace.runs.start({ to: "change" }));
    const rootOf = (title) => items.find((item) => item.title === title).thread_id;
    await workspace.land({ thread: rootOf(LANDED) });
    return { cwd, root: rootOf(SHOWN) };
  } finally {
    await workspace.close();
  }
}

async function photograph(url) {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const args = ["--disable-gpu", "--disable-quic"];
  const browser = await chromium.launch({ executablePath, args });
  try {
    const viewport = { width: 1360, height: 760 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: 1.25 });
    await page.goto(url);
    for (const part of [".patch", ".exchange section", "a[rel=next]"])
      await page.waitForSelector(part);
    await page.screenshot({ path: join(ROOT, "docs/dashboard.png") });
  } finally {
    await browser.close();
  }
}

const project = { ...PROJECT, ".nxs-personas/.keep": "" };
const files = Object.entries(project).map(([file, text]) => [`bills/${file}`, text]);
const rig = await startRig(Object.fromEntries(files), demoScript({ callTool, say }));
try {
  const { cwd, root } = await workBacklog(rig);
  const ui = spawn(process.execPath, [join(DIST, "nxs.js"), "ui"], { cwd, env: rig.env });
  const [url] = await once(createInterface(ui.stdout), "line");
  await photograph(`${url}#/report/${root}`).finally(() => ui.kill("SIGINT"));
  await once(ui, "exit");
} finally {
  await rig.close();
}
