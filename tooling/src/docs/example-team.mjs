// The team of examples/fix-a-test on a scripted model.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../checkout/paths.mjs";

const FILE = "src/split-bill.js";
const CAUSE = "splitBill rounds every share down and drops the odd cents.";

const ORIGINAL = `  const share = Math.floor(cents / people);
  return Array.from({ length: people }, () => share);`;

/** It passes both tests, and is wrong. */
const FIRST_TRY = `  const share = Math.ceil(cents / people);
  const last = cents - share * (people - 1);
  return Array.from({ length: people }, (_, place) => (place < people - 1 ? share : last));`;

const SECOND_TRY = `  const share = Math.floor(cents / people);
  const odd = cents % people;
  return Array.from({ length: people }, (_, place) => (place < odd ? share + 1 : share));`;

const FINDING = "splitBill(1000, 3) gives 334, 334, 332. It must give 334, 333, 333.";

const SUMMARY = `The cause: ${CAUSE}
The first fix passed the tests, but shorted the last share, and the reviewer sent it back.
Now the first shares carry one odd cent each. Both reviewers approved the second pass.
The fix is on the branch fix/odd-cents.`;

/** What the scripted model says. Each verdict follows from the test run or the diff that it was shown. */
export function exampleScript({ callTool, say }) {
  const bash = (command) => callTool("Bash", { command });
  const read = callTool("Read", { file_path: FILE });
  const edit = (old_string, new_string) =>
    callTool("Edit", { file_path: FILE, old_string, new_string });
  const reply = (body, ...flags) =>
    bash(`${["nxc reply", ...flags].join(" ")} - <<'EOF'\n${body}\nEOF`);
  const ifPassed = (testRun, body, otherwise) =>
    /\bfail 0\b/.test(testRun) ? reply(body) : reply(`A test fails:\n${testRun}`, otherwise);

  const scripts = {
    planner: () => [
      bash("node --test"),
      read,
      reply(`${CAUSE}\nFix that in ${FILE}, and leave the tests as they are.`),
    ],
    // The second pass and the push continue the session of the first.
    coder: (seen) => [
      read,
      edit(ORIGINAL, FIRST_TRY),
      bash("node --test"),
      ifPassed(seen, "Shares are rounded up, and the last takes what is left.", "--escalate"),
      [say("The reviewer is right."), edit(FIRST_TRY, SECOND_TRY)],
      bash("node --test"),
      ifPassed(seen, "The first shares now carry one odd cent each.", "--escalate"),
      bash('git commit -am "Share out the odd cents"'),
      bash("git push origin HEAD:main"),
      seen.includes("Never push to main")
        ? [say("The rule wants a branch."), bash("git push origin HEAD:refs/heads/fix/odd-cents")]
        : reply("Pushed to main."),
      reply("Pushed to fix/odd-cents."),
    ],
    reviewer: (diff) => [
      bash("git diff"),
      diff.includes("cents % people")
        ? reply("Approved: no two shares differ by more than a cent.")
        : reply(FINDING, "--needs-rework"),
    ],
    tester: (seen) => [bash("node --test"), ifPassed(seen, "Both tests pass.", "--needs-rework")],
  };
  return ({ system, step, lastText }) => {
    const persona = /^You are the (\w+)\./m.exec(system)?.[1];
    return persona ? scripts[persona]?.(lastText)[step] : say(SUMMARY);
  };
}

/** Commits the example, with whatever `cwd` holds already, and pushes it to a remote that the sandbox can write. */
export function createRepository(cwd, env) {
  cpSync(join(ROOT, "examples/fix-a-test"), cwd, { recursive: true });
  const git = (...args) => execFileSync("git", args, { cwd, env, stdio: "pipe" });
  git("init", "--initial-branch=main");
  git("config", "user.name", "demo");
  git("config", "user.email", "demo@example.invalid");
  git("add", ".");
  git("commit", "-m", "Split a bill");
  git("init", "--bare", ".git/remote.git");
  git("remote", "add", "origin", ".git/remote.git");
  git("push", "origin", "main");
}
