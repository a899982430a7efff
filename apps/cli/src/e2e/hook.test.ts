import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startProject } from "./project.fixture.js";

const GATEWAY = `
skills:
  deploy.git.push: { verb: review, lifecycle: stable, body: "Run the tests first." }
guards:
  - { kind: guidance_acknowledged, subject: deploy.git.push, before: ["Bash(git push *)"] }
`;

test("the installed commands hold a push, and hold everything when they fail", async () => {
  const files = { "gateway.yaml": GATEWAY, ".nxs/workspace.db": "not a database" };
  const project = await startProject({ files, folder: "my $repo's place" });
  const fire = (hook_event_name, more) => {
    const { hooks } = JSON.parse(project.read(".claude/settings.json"));
    const call = { tool_name: "Bash", tool_input: { command: "git push" } };
    return spawnSync("sh", ["-c", hooks[hook_event_name][0].hooks[0].command], {
      cwd: project.home,
      env: { ...project.environment, CLAUDE_PROJECT_DIR: project.root },
      input: JSON.stringify({ hook_event_name, session_id: "s", ...call, ...more }),
      encoding: "utf8",
    });
  };
  const silent = { status: 0, stdout: "", stderr: "" };

  const { file } = await project.json("nxs", ["hook", "install"]);
  expect(file).toBe(join(project.root, ".claude/settings.json"));
  expect(JSON.parse(fire("PreToolUse").stdout).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("Run the tests first."),
  });
  expect(fire("PostToolBatch")).toMatchObject(silent);
  expect(fire("PreToolUse")).toMatchObject(silent);
  expect(fire("PreToolUse", { session_id: 1 })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("session_id"),
  });

  // A program that cannot be started.
  project.write({ "node_modules/.bin/nxs": "" });
  await project.json("nxs", ["hook", "install"]);
  expect([fire("PreToolUse").status, fire("PreCompact").status]).toEqual([2, 1]);
});
