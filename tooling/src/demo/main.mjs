// Has the starter team work a backlog in a temporary repository, through the built commands.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { DIST } from "../checkout/paths.mjs";
import { kill } from "../rig/processes.mjs";
import { PROJECT } from "./project.mjs";
import { demoScript } from "./script.mjs";

const CHANNEL = ".nxs-personas/channels/change.yaml";
const SCRIPTED = `SCRIPTED MODEL: no AI is called. Its replies come from tooling/src/demo/script.mjs.
The commands, git, the tests and the database are real. Pass --live to use the real API.`;
const LIVE = "LIVE MODEL: this run calls the Anthropic API with your key, and costs money.";

const nxc = join(DIST, "nxc.js");
const flags = process.argv.slice(2).filter((flag) => flag !== "--");
const live = flags.includes("--live");

if (flags.some((flag) => flag !== "--live"))
  quit(2, "Usage: node tooling/src/demo/main.mjs [--live]");
if (!existsSync(nxc)) quit(1, `${nxc} is missing. Build it with \`pnpm bundle\`.`);

const model = live ? liveModel() : await scriptedModel();
const scratch = mkdtempSync(join(tmpdir(), "troupe-demo-"));
const cwd = join(scratch, "bills");
const env = {
  PATH: [process.env.PATH, dirname(process.execPath)].join(delimiter),
  HOME: join(scratch, "home"),
  GIT_PAGER: "cat",
  NXC_ACTOR: "you",
  npm_config_update_notifier: "false",
  ...model.env,
};

// Ctrl-C ends the step that is running. The demo then skips the rest and cleans up.
const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
process.stdout.on("error", () => stop.abort());

try {
  console.log(live ? LIVE : SCRIPTED);
  mkdirSync(env.HOME);
  createRepository();
  const landed = await demonstrate();
  for (const problem of model.problems) console.error(`Scripted server: ${problem}`);
  const passed = landed && model.problems.length === 0;
  const verdict = passed ? "Every item has landed" : "The demo failed";
  console.log(`\n${verdict}${live ? "." : " (scripted model)."}`);
  process.exitCode = passed ? 0 : 1;
} finally {
  await stopHost();
  await model.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

async function demonstrate() {
  if (!(await step("Declare the starter team", "nxs init"))) return false;
  const channel = readFileSync(join(cwd, CHANNEL), "utf8");
  writeFileSync(join(cwd, CHANNEL), channel.replace("# - { id: land,", "- { id: land,"));
  if (!live) goOnWithoutSandbox();
  commitAll("Add the team");
  await step("Uncomment that line, and commit", `git grep -h land: ${CHANNEL}`);
  await step("Hand over the backlog", "nxf import TODO.md");
  const closed = await step("Work it side by side", "nxf run --to change --wait");
  const logged = await step("One checked commit for each item", "git log --oneline");
  const reported = await step("The morning's report", "nxc report");
  return closed && logged && reported;
}

/**
 * Turns the sandbox off if it does not work here. Only the scripted model's commands may run without a sandbox: a real
 * model's are refused, with the remedy.
 */
function goOnWithoutSandbox() {
  const doctor = spawnSync("node", [join(DIST, "nxs.js"), "doctor", "--json"], { cwd, env });
  const { status, msg } = JSON.parse(String(doctor.stdout)).checks.find(
    ({ name }) => name === "sandbox",
  );
  if (status === "ok") return console.log("\nCommands run in the sandbox.");
  console.log(`\nNO SANDBOX: this demo turns it off for its scripted commands. ${msg}`);
  writeFileSync(join(cwd, "nxs.yaml"), "sandbox: off\n");
}

function createRepository() {
  mkdirSync(cwd);
  for (const [file, text] of Object.entries(PROJECT)) writeFileSync(join(cwd, file), text);
  git("init", "--initial-branch=main");
  git("config", "user.name", "demo");
  git("config", "user.email", "demo@example.invalid");
  commitAll("Split a bill");
}

function commitAll(subject) {
  git("add", ".");
  git("commit", "-m", subject);
}

function git(...args) {
  execFileSync("git", args, { cwd, env, stdio: "pipe" });
}

/** Shows a command, runs it, and tells whether it succeeded. */
async function step(title, command) {
  if (stop.signal.aborted) return false;
  console.log(`\n== ${title}\n$ ${command}`);
  const [program, ...args] = command.split(" ");
  const built = program.startsWith("nx") && ["node", join(DIST, `${program}.js`)];
  const [file, ...argv] = [...(built || [program]), ...args];
  const child = spawn(file, argv, { cwd, env, stdio: ["ignore", "inherit", "inherit"] });
  stop.signal.addEventListener("abort", () => child.kill());
  const [code] = await once(child, "exit");
  return code === 0;
}

/** The host would idle for a few seconds more, in a folder that is about to be removed. */
async function stopHost() {
  if (!existsSync(join(cwd, ".nxs"))) return;
  const { host } = JSON.parse(
    String(execFileSync("node", [nxc, "status", "--json"], { cwd, env })),
  );
  if (!host) return;
  kill(host.pid, "SIGTERM");
  for (let tries = 0; tries < 100; tries++) {
    if (!kill(host.pid, 0)) return;
    await delay(50);
  }
  kill(host.pid, "SIGKILL");
}

async function scriptedModel() {
  const testing = await import(pathToFileURL(join(DIST, "testing.js")).href);
  return testing.startScriptedServer(demoScript(testing));
}

function liveModel() {
  const variables = Object.entries(process.env).filter(([name]) => name.startsWith("ANTHROPIC_"));
  return { env: Object.fromEntries(variables), problems: [], close() {} };
}

function quit(code, message) {
  console.error(message);
  process.exit(code);
}
