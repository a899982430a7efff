import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import plist from "plist";
import { describe, expect, it, onTestFinished } from "vitest";
import { launchdAgent } from "./launchd.js";
import { definitionFor } from "./platforms.js";
import { systemdUnit } from "./systemd.js";

const NAMES = ["plain", "a b 100%h R&D <x>", `$HOME \${x} "it's" \\n`];

function serviceIn(name) {
  const folder = temporaryFolder({ [`${name}/nxsd.js`]: "", "run/.keep": "" });
  onTestFinished(folder.remove);
  const home = join(folder.path, name);
  symlinkSync(process.execPath, join(home, "node"));
  const service = {
    instance: "trial",
    node: join(home, "node"),
    script: join(home, "nxsd.js"),
    variables: { HOME: home },
    log: join(home, "daemon.log"),
  };
  return { folder, home, service };
}

const hasSystemd = spawnSync("systemd-analyze", ["--version"]).status === 0;
const isRequired = process.env.TROUPE_TEST_ALL === "1";

describe.skipIf(!hasSystemd && !isRequired)("the unit (needs systemd-analyze)", () => {
  function verify(folder, unit, env = {}) {
    folder.write({ "troupe.service": unit });
    return spawnSync("systemd-analyze", ["--user", "verify", join(folder.path, "troupe.service")], {
      encoding: "utf8",
      env: {
        PATH: process.env.PATH,
        HOME: folder.path,
        XDG_RUNTIME_DIR: join(folder.path, "run"),
        ...env,
      },
    });
  }

  it.each(NAMES)("is sound, and keeps the folder %s as text", (name) => {
    const { folder, home, service } = serviceIn(name);
    const unit = systemdUnit(service);
    const { status, stderr } = verify(folder, unit);
    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain("troupe.service");

    // At this level it prints the unit as it understood it, with the command quoted for a shell.
    const { stdout } = verify(folder, unit, { SYSTEMD_LOG_LEVEL: "debug" });
    expect(stdout).toContain(`Environment: HOME=${home}\n`);
    expect(stdout).toContain(`: ${service.log}\n`);
    const [, line] = stdout.match(/ExecStart:\n\s*Command Line: (.*)/);
    const words = spawnSync("/bin/sh", ["-c", `printf '%s\\n' ${line}`], { encoding: "utf8" });
    // systemd halves doubled dollars only as it starts the command.
    const started = words.stdout.replaceAll("$$", "$").trimEnd().split("\n");
    expect(started.slice(-2)).toEqual([service.node, service.script]);
    expect(words.stdout.replaceAll("$$", "")).not.toContain("$");
  });

  it("is found unsound when its program is missing", () => {
    const { folder, home, service } = serviceIn("plain");
    expect(verify(folder, systemdUnit({ ...service, node: join(home, "gone") })).status).toBe(1);
  });
});

it.each(NAMES)("the agent parses, and keeps the folder %s as text", (name) => {
  const { home, service } = serviceIn(name);
  expect(plist.parse(launchdAgent(service))).toEqual({
    Label: "troupe.daemon.trial",
    ProgramArguments: [service.node, service.script],
    EnvironmentVariables: { HOME: home },
    StandardErrorPath: service.log,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
  });
});

it.each(["linux", "darwin"])(
  "on %s it gets the installer's PATH, and never the key",
  (platform) => {
    const env = { HOME: "/home/a", PATH: "/opt/tools:.:bin", ANTHROPIC_API_KEY: "sk-dummy" };
    const { content } = definitionFor(env, platform);
    expect(content).toContain(`/opt/tools:${dirname(process.execPath)}:`);
    expect(content).not.toContain("sk-dummy");
  },
);

it("refuses a folder whose name would start a new line of the unit", () => {
  expect(() => definitionFor({ HOME: "/home/a\nUser=root" }, "linux")).toThrow(/control character/);
});
