import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { toolTexts } from "@troupe/composer";
import { callTool, say } from "@troupe/testing";
import { isRunning } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { setUp, withTools } from "../turn.fixture.js";

const bash = (command) => callTool("Bash", { command });

test.each([
  ["pwd", "/work"],
  ["echo a; echo b >&2; echo c >/dev/stderr; exit 3", "ERROR a\nb\nc\n[exit code 3]"],
  ["cat; echo $# args", "0 args"],
  ["printf 'né'", "né"],
  ["cat <<'EOF'\n$HOME \\ `x`\nEOF", "$HOME \\ `x`"],
  ["(echo late) & wait", "late"],
  ["exec echo replaced", "replaced"],
  [
    "env | cut -d= -f1 | LC_ALL=C sort | xargs",
    "HOME NXC_SESSION NXS_GROUP_MARKS PATH PWD SHLVL _",
  ],
  ["kill -KILL $$ 0", "ERROR [the shell was killed]"],
])("runs %j", async (command, expected) => {
  const { call, groups } = await withTools();
  expect(await call("Bash", { command })).toBe(expected);
  expect(groups.started).toHaveLength(1);
  expect(groups.ended).toEqual(groups.started);
});

test("runs a line that is longer than an argument may be", async () => {
  const { call } = await withTools();
  const command = `wc -c <<'EOF' | xargs\n${"x".repeat(140_000)}\nEOF`;
  expect(await call("Bash", { command })).toBe("140001");
});

test("keeps both ends of long output and counts the rest", async () => {
  const { call } = await withTools();
  const text = await call("Bash", { command: "seq 200000" });
  expect(text).toMatch(/^1\n2\n.*\[1,258,895 characters left out\].*\n200000$/s);
  expect(text.length).toBeLessThan(31_000);
});

test("ends a line and its children at the time limit", async () => {
  const { call, groups } = await withTools();
  expect(await call("Bash", { command: "sleep 600 & sleep 600", timeout: "50" })).toBe(
    "ERROR [ended at the time limit of 50 ms]",
  );
  expect(isRunning(groups.started[0].pid)).toBe(false);
});

test("lets a background child live until the turn ends", async () => {
  const script = [bash("sleep 600 & echo $! | tee pid"), bash("kill -0 $(cat pid)"), say("Done.")];
  const { run, results, groups } = await setUp(script);
  await run();
  expect(results()[1].isError).toBe(false);
  expect(isRunning(results()[0].text)).toBe(false);
  expect(groups.ended).toHaveLength(2);
});

test.runIf(process.platform === "linux")("ends a child that moved to its own group", async () => {
  const { call } = await withTools();
  const pid = await call("Bash", { command: "set -m; sleep 600 >/dev/null 2>&1 & echo $!" });
  expect(pid).toMatch(/^\d+$/);
  expect(isRunning(pid)).toBe(false);
});

test("ends everything on abort, and starts nothing more", async () => {
  const calls = [bash("sleep 600 & echo $! >new; mv new pid; wait"), bash("true")];
  const { run, root, stop, results } = await setUp([calls]);
  const outcome = run();
  await expect.poll(() => existsSync(join(root, "pid"))).toBe(true);
  stop.abort();
  expect(await outcome).toEqual({ kind: "ended" });
  expect(isRunning(readFileSync(join(root, "pid"), "utf8"))).toBe(false);
  expect(results()[0].text).toContain(toolTexts.call.stopped);
  expect(results()[1].text).toBe(toolTexts.call.notStarted);
});

test("runs nothing when the group cannot be put on record", async () => {
  const { run, turn, root, groups } = await setUp([bash("touch ran")]);
  turn.processes.started = (group) => {
    groups.started.push(group);
    throw new Error("disk full");
  };
  await expect(run()).rejects.toThrow("disk full");
  expect(isRunning(groups.started[0].pid)).toBe(false);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("reports a shell that cannot be started", async () => {
  const { call, turn, root } = await withTools();
  turn.shellEnv().PATH = root;
  expect(await call("Bash", { command: "true" })).toBe("ERROR The call failed: spawn bash ENOENT");
});

test("--body-file is judged by the file that the command would open", async () => {
  const files = {
    x: "mine",
    "docs/deep/.keep": "",
    "docs/x": "",
    "../other/.keep": "",
    "../x": "",
  };
  const { call, turn, root } = await withTools({ files, access: { rules: ["Read"] } });
  symlinkSync("../other", join(root, "out"));
  symlinkSync("docs/deep", join(root, "in"));
  turn.intercept = async () => ({ text: "Posted.", isError: false });
  const post = (path) => call("Bash", { command: `nxc reply --body-file ${path}` });

  for (const path of ["out/../x", `${root}/out/../x`, "out/../missing"]) {
    expect(await post(path)).toContain("you may not read");
  }
  for (const path of ["x", "in/../x", "in/../../x"]) expect(await post(path)).toBe("Posted.");
});
