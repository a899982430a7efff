// Runs the tests that need the Claude Agent SDK. That package is large and proprietary, so it is
// installed into a cache of its own and never into the workspace. Arguments go to vitest.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../checkout.mjs";
import { runTests } from "../run-tests.mjs";

const PACKAGE = "@anthropic-ai/claude-agent-sdk";

function succeeds(program, args, cwd) {
  return spawnSync(program, args, { cwd, stdio: "inherit" }).status === 0;
}

function install() {
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const version = peerDependencies[PACKAGE];
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const folder = join(cache, "troupe", `claude-agent-sdk-${version}`);
  const mark = join(folder, "installed");
  if (!existsSync(mark)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), "{}\n");
    const flags = ["--no-audit", "--no-fund", "--ignore-scripts"];
    if (!succeeds("npm", ["install", ...flags, `${PACKAGE}@${version}`], folder)) process.exit(1);
    writeFileSync(mark, "");
  }
  return join(folder, "node_modules");
}

process.env.NODE_PATH = install();
if (!succeeds("pnpm", ["run", "bundle"], ROOT)) process.exit(1);
const config = join(import.meta.dirname, "vitest.config.mjs");
const { passed, failed } = runTests(["--config", config, "--root", ROOT, ...process.argv.slice(2)]);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
