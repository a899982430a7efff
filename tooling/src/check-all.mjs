// Runs every check, even after one fails, and ends with the count of tests. A failed step that
// has no failed test to show for it counts as one failure.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "./checkout.mjs";

function passes(name, args) {
  console.log(`\n== ${name}`);
  return spawnSync("pnpm", args, { cwd: ROOT, stdio: "inherit" }).status === 0;
}

function runTests() {
  const folder = mkdtempSync(join(tmpdir(), "troupe-report-"));
  const report = join(folder, "tests.json");
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${report}`];
  const ok = passes("tests", ["exec", "vitest", "run", ...reporters]);
  const counts = existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : {};
  rmSync(folder, { recursive: true });
  return { passed: counts.numPassedTests ?? 0, failed: counts.numFailedTests || (ok ? 0 : 1) };
}

const failedSteps = ["build", "lint", "typecheck", "layers"].filter(
  (step) => !passes(step, ["run", step]),
);
const tests = runTests();
const failed = failedSteps.length + tests.failed;
for (const step of failedSteps) console.log(`Failed: pnpm ${step}`);
console.log(`${tests.passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
