// Runs the tests that need the Claude Agent SDK. That package is large and proprietary, so it is
// installed into a cache of its own and never into the workspace. Arguments go to vitest.
import { spawnSync } from "node:child_process";
import { ROOT } from "../checkout.mjs";
import { installClaudeAgentSdk } from "../on-demand.mjs";
import { runTests } from "../run-tests.mjs";

function succeeds(program, args, cwd) {
  return spawnSync(program, args, { cwd, stdio: "inherit" }).status === 0;
}

process.env.NODE_PATH = installClaudeAgentSdk();
if (!succeeds("pnpm", ["run", "bundle"], ROOT)) process.exit(1);
const { passed, failed } = runTests(["--mode", "claude-code", ...process.argv.slice(2)]);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
