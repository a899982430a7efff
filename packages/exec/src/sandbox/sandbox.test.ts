import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Child } from "../process/child.js";
import { Members } from "../process/process-group.js";
import { Sandbox } from "./sandbox.js";
import { SandboxedShell } from "./sandboxed-shell.js";
import { checkSandbox, hasMounts } from "./system.js";

test("a line's reader exits if its parent goes before the line has begun", async () => {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const options = { cwd: "/", env: {}, processes: { started() {}, ended() {} } };
  const sandbox = new Sandbox({ ...options, folder: folder.path, rules: () => [] });
  const launch = sandbox.launch("line");
  const reader = new Child(launch, options, ["ignore", "pipe", "ignore", "pipe"]);
  onTestFinished(() => reader.end());
  await expect.poll(() => existsSync(launch.args.at(-1))).toBe(true);
  expect(await reader.isAlive()).toBe(true);

  reader.closeStreams();
  await expect.poll(() => reader.isAlive()).toBe(false);
});

/** A sandboxed shell in a new folder. `bwrap` is a script that stands in for the real program. */
function openShell({ bwrap, onStart = () => {}, hosts }) {
  const folder = temporaryFolder(bwrap ? { "bin/bwrap": `#!/bin/sh\n${bwrap}\n` } : {});
  if (bwrap) chmodSync(join(folder.path, "bin/bwrap"), 0o755);
  const stop = new AbortController();
  const groups = [];
  const env = { PATH: `${folder.path}/bin:${process.env.PATH}` };
  const shell = new SandboxedShell({
    cwd: folder.path,
    env,
    hosts,
    outside: {},
    folder: folder.path,
    records: join(folder.path, "records"),
    rules: () => [{ path: folder.path, effect: "write" }],
    signal: stop.signal,
    processes: { started: (group) => onStart(groups.push(group), group), ended() {} },
  });
  onTestFinished(() => shell.close().finally(folder.remove));
  const left = async () => {
    const found = groups.map((group) => new Members(group, { watched: false }).find());
    return (await Promise.all(found)).flat();
  };
  return { shell, env, groups, stop, left, has: (file) => existsSync(join(folder.path, file)) };
}

describe.runIf(hasMounts)("while a sandbox starts", () => {
  const MINUTE = 60_000;
  const KILLED = { output: "", ending: { kind: "killed" } };

  test("a kill ends the line, even if a child of bubblewrap still holds its output", async () => {
    const { shell, left } = openShell({ bwrap: "sleep 600 & kill -KILL $$" });
    expect(await shell.run("true", MINUTE)).toEqual(KILLED);
    expect(await left()).toEqual([]);
  });

  test("a kill of the shell inside ends the line in the same way", async () => {
    const { shell } = openShell({ bwrap: "exit 137" });
    expect(await shell.run("true", MINUTE)).toEqual(KILLED);
  });

  test.each([
    ["echo 'no room' >&2; exit 1", "no room"],
    ["echo 'cannot load' >&2; exit 134", "cannot load"],
    ["exit 255", "it exited with 255"],
    ["ulimit -c 0; kill -SEGV $$", "it was ended by SIGSEGV"],
  ])("`%s` is reported with its cause, even if a child holds the output", async (code, cause) => {
    const { shell, env } = openShell({ bwrap: `sleep 600 & ${code}` });
    const message = `The sandbox cannot start (${cause}).`;
    await expect(shell.run("true", MINUTE)).rejects.toThrow(message);
    await expect(checkSandbox(env)).rejects.toThrow(message);
  });

  test("a bridge to the proxy that does not start is named", async () => {
    const tooSmallForNode = "ulimit -c 0; ulimit -v 50000; exec bash -s";
    const { shell } = openShell({ bwrap: tooSmallForNode, hosts: [] });
    await expect(shell.run("true", MINUTE)).rejects.toThrow(
      "the bridge to its proxy did not start",
    );
  });

  test("a line can be stopped, and the shell closed, if the start hangs", async () => {
    const { shell, stop, left, has } = openShell({
      bwrap: 'sleep 0.2; touch "$0.hangs"; exec sleep 600',
    });
    const ran = shell.run("true", MINUTE);
    await expect.poll(() => has("bin/bwrap.hangs")).toBe(true);
    stop.abort();
    expect((await ran).ending).toEqual({ kind: "aborted" });
    await shell.close();
    expect(await left()).toEqual([]);
  });

  test("a start that hangs is given up after a minute", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const { shell, has } = openShell({ bwrap: 'read -r _; touch "$0.hangs"; exec sleep 600' });
    const failure = shell.run("true", 10 * MINUTE).catch(({ message }) => message);
    await expect.poll(() => has("bin/bwrap.hangs")).toBe(true);
    vi.advanceTimersByTime(MINUTE);
    expect(await failure).toContain("The sandbox cannot start (it was not ready after 1m).");
  });

  test("a line whose reader hangs is given up, and the next one runs", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const { shell, has } = openShell({
      onStart: (count, { pid }) => void (count === 3 && process.kill(pid, "SIGSTOP")),
    });
    await shell.run("true", MINUTE);
    const ran = vi.fn();
    shell.run("touch ran", 10 * MINUTE).then(ran);
    await expect.poll(() => vi.advanceTimersByTime(MINUTE) && ran.mock.calls).toEqual([[KILLED]]);
    expect((await shell.run("echo next", MINUTE)).output).toBe("next\n");
    expect(has("ran")).toBe(false);
  });

  test.each([
    ["bubblewrap", 1],
    ["the line's reader", 2],
  ])("if %s is killed, the line does not run and the next one does", async (_, victim) => {
    const { shell, has } = openShell({
      onStart: (count, { pid }) => void (count === victim && process.kill(pid, "SIGKILL")),
    });
    expect(await shell.run("touch ran", MINUTE)).toEqual(KILLED);
    expect((await shell.run("echo next", MINUTE)).output).toBe("next\n");
    expect(has("ran")).toBe(false);
  });
});

test.runIf(hasMounts)("a sandboxed line ends if its reader is killed while it runs", async () => {
  const { shell, groups, has } = openShell({});
  const ran = shell.run("touch begun; sleep 600", 600_000);
  await expect.poll(() => has("begun")).toBe(true);
  process.kill(groups.at(-1).pid, "SIGKILL");
  expect((await ran).ending).toEqual({ kind: "killed" });
});
