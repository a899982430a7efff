// Runs every check, even after one fails, and ends with the count of tests. Each failed check
// other than the tests counts as one failure.
import { execFile } from "node:child_process";
import { ROOT } from "../checkout/paths.mjs";
import { installPrograms } from "./programs.mjs";
import { runTests } from "./run-tests.mjs";

/** A step keeps about one core busy, so two chains run side by side. A chain's second step may need its first. */
const CHAINS = [
  ["build", "api", "lint"],
  ["typecheck:all", "layers"],
];

/** A step's output is shown when the step has ended, so that the output of two steps never mixes. */
const passes = (step) =>
  new Promise((resolve) => {
    execFile("pnpm", ["run", step], { cwd: ROOT, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      console.log(`\n== ${step}\n${stdout}${stderr}`);
      resolve(!error);
    });
  });

async function failuresIn(chain) {
  const failures = [];
  for (const step of chain) if (!(await passes(step))) failures.push(step);
  return failures;
}

installPrograms();
console.log(`Running ${CHAINS.flat().join(", ")}.`);
const failedSteps = (await Promise.all(CHAINS.map(failuresIn))).flat();
console.log("\n== tests");
const tests = runTests();
if (tests.leftOut.length > 0) {
  console.log("Left out. They need nats-server, chromium or systemd-analyze, or to mount a disk:");
  for (const name of tests.leftOut) console.log(`  ${name}`);
}
const failed = failedSteps.length + tests.failed;
for (const step of failedSteps) console.log(`Failed: pnpm ${step}`);
console.log(`${tests.passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
