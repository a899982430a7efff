import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { temporaryFolder } from "@troupe/testing";
import { isRunning } from "@troupe/testing/fixtures";
import { expect, onTestFinished, test } from "vitest";

test("the example team fixes the failing test in two passes, and the demo leaves nothing behind", async () => {
  const scratch = temporaryFolder();
  onTestFinished(scratch.remove);
  const demo = fileURLToPath(new URL("run.mjs", import.meta.url));
  const { PATH, TROUPE_DIST } = process.env;

  const { stdout, stderr } = await promisify(execFile)(process.execPath, [demo], {
    env: { PATH, TROUPE_DIST, TMPDIR: scratch.path },
  });

  const [notice, before, answer, diff, pushed, after, status, audit] = stdout.split("\n== ");
  expect(notice).toMatch(/^SCRIPTED MODEL/);
  expect(before).toContain("fail 1");
  expect(answer).toContain("Both reviewers approved the second pass.");
  expect(stderr).toContain("coder: Edit src/split-bill.js");
  expect(diff).toContain("+  const odd = cents % people;");
  expect(after).toContain("fail 0");
  expect(status.match(/(?<=─ ).*?(?= \d+[ms]\b)/g)).toEqual([
    "fix  answered",
    "planner [step plan]  answered",
    "coder [step build]  answered",
    "review [step check]  asked for rework",
    "reviewer  asked for rework",
    "tester  answered",
    "coder [step build, pass 2]  answered",
    "review [step check, pass 2]  answered",
    "reviewer  answered",
    "tester  answered",
    "coder [step ship]  answered",
  ]);
  expect(stderr).toContain("coder: held, and handed deploy.git.push-safely");
  const [branch, main] = pushed.match(/^\w{40}/gm);
  expect(pushed).toContain(`${branch}\trefs/heads/fix/odd-cents`);
  expect(main).not.toBe(branch);
  expect(audit).toMatch(
    /call="Bash\(git push origin HEAD:main\)" hash=sha256:\w{64}\n.*Never push/,
  );
  expect(readdirSync(scratch.path)).toEqual([]);
  const host = Number(/process (\d+)/.exec(status)?.[1]);
  if (host) await expect.poll(() => isRunning(host)).toBe(false);
});
