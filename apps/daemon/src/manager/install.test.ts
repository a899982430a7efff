import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, it, onTestFinished } from "vitest";
import { install, status, uninstall } from "./install.js";

const STAND_IN = `#!/bin/sh
echo "$*" >> "$HOME/calls"
if [ -n "$BROKEN" ]; then echo "Failed to connect to bus" >&2; exit 1; fi
case "$1" in
  bootstrap) echo yes > "$HOME/loaded" ;;
  bootout) : > "$HOME/loaded" ;;
  print) [ -s "$HOME/loaded" ] ;;
esac
`;

/** Its PATH holds the stand-ins and nothing else, so no real service manager can be reached. */
function machine(more = {}) {
  const folder = temporaryFolder({ "bin/systemctl": STAND_IN, "bin/launchctl": STAND_IN });
  onTestFinished(folder.remove);
  const PATH = join(folder.path, "bin");
  for (const name of ["systemctl", "launchctl"]) chmodSync(join(PATH, name), 0o755);
  function takeCalls() {
    const file = join(folder.path, "calls");
    const calls = readFileSync(file, "utf8").trimEnd().split("\n");
    rmSync(file);
    return calls;
  }
  return { folder, takeCalls, env: { HOME: folder.path, PATH, ...more } };
}

it("installs and removes a systemd unit that is named for the instance", async () => {
  const { env, takeCalls } = machine({ NXS_SERVICE_INSTANCE: "nexus-flow-trial" });
  const { file, environment_file } = await install(env, "linux");
  expect(file).toBe(join(env.HOME, ".config/systemd/user/troupe-trial.service"));
  expect(readFileSync(file, "utf8")).toContain('Environment="NXS_SERVICE_INSTANCE=trial"');
  expect(takeCalls()).toEqual(["--user daemon-reload", "--user enable --now troupe-trial.service"]);
  expect(statSync(environment_file)).toMatchObject({ size: 0, mode: 0o100600 });
  expect(await status(env, "linux")).toMatchObject({ installed: true, running: false });

  expect(await uninstall(env, "linux")).toMatchObject({ removed: true });
  expect(takeCalls()).toEqual([
    "--user disable --now troupe-trial.service",
    "--user daemon-reload",
  ]);
  expect(existsSync(file)).toBe(false);
  expect(await uninstall(env, "linux")).toMatchObject({ removed: false });
});

it("replaces a launchd agent, and keeps the key through that and its removal", async () => {
  const { env, takeCalls } = machine();
  const verbs = () => takeCalls().map((call) => call.split(" ")[0]);
  const { file, environment_file } = await install(env, "darwin");
  expect(takeCalls().at(-1)).toBe(`bootstrap gui/${process.getuid()} ${file}`);
  writeFileSync(environment_file, "ANTHROPIC_API_KEY=dummy\n");

  await install(env, "darwin");
  expect(verbs()).toEqual(["print", "bootout", "print", "enable", "bootstrap"]);
  await uninstall(env, "darwin");
  expect(verbs()).toContain("bootout");
  expect(existsSync(file)).toBe(false);
  expect(readFileSync(environment_file, "utf8")).toBe("ANTHROPIC_API_KEY=dummy\n");
});

it("leaves no unit when the manager fails or is missing, and says which", async () => {
  const { env } = machine({ BROKEN: "1" });
  await expect(install(env, "linux")).rejects.toThrow(/Failed to connect to bus/);
  await expect(install({ ...env, PATH: env.HOME }, "linux")).rejects.toThrow(/not on PATH/);
  expect(await status(env, "linux")).toMatchObject({ installed: false });
});

it("neither replaces nor removes somebody else's unit", async () => {
  const { env, folder } = machine();
  folder.write({ ".config/systemd/user/troupe.service": "[Unit]\n" });
  await expect(install(env, "linux")).rejects.toMatchObject({ code: "foreign_service" });
  const { file, removed } = await uninstall(env, "linux");
  expect([removed, readFileSync(file, "utf8")]).toEqual([false, "[Unit]\n"]);
});
