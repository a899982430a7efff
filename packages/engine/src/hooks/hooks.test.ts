import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { reply, startTeam } from "../chat/team.fixture.js";
import { refusal, workspaceWith } from "../edits/workspace.fixture.js";

const gateway = (
  body = "Run the tests first.",
  before = '["Bash(git push *)", "Edit(src/**)"]',
) => `
skills:
  deploy.git.push: { verb: review, lifecycle: stable, body: "${body}" }
guards:
  - kind: guidance_acknowledged
    subject: deploy.git.push
    ${before && `before: ${before}`}
`;

async function session(files = { "gateway.yaml": gateway() }) {
  const workspace = await workspaceWith(files);
  const send = (hook_event_name, more) =>
    workspace.hooks.answer(JSON.stringify({ hook_event_name, session_id: "one", ...more }));
  const use = async (tool_name, tool_input, more) =>
    (await send("PreToolUse", { tool_name, tool_input, ...more })).hookSpecificOutput;
  const push = async (more) =>
    (await use("Bash", { command: "git push" }, more))?.permissionDecision ?? "passes";
  const readRule = async (more) => {
    await push(more);
    await send("PostToolBatch", more);
  };
  return { ...workspace, send, use, push, readRule };
}

describe("a session", () => {
  test("is handed the rule, which counts from the next request on", async () => {
    const { use, push, send, hasDatabase } = await session();
    expect(await use("Bash", { command: "git status" })).toBeUndefined();
    expect(await use("Bash", { command: "cd x && git push" })).toEqual({
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("\nRun the tests first.\n"),
    });
    expect(await push()).toBe("deny");
    await send("PostToolBatch");
    expect(await push()).toBe("passes");
    expect(hasDatabase()).toBe(false);
  });

  test("reads for itself alone, and for that text alone", async () => {
    const { push, readRule, send, write } = await session();
    await readRule();
    expect(await push({ session_id: "../two" })).toBe("deny");
    expect(await push({ agent_id: "helper" })).toBe("deny");
    await send("PostToolBatch");
    expect(await push({ agent_id: "helper" })).toBe("deny");
    write({ "gateway.yaml": gateway("Ask first.") });
    expect(await push()).toBe("deny");
  });

  test.each(["PreCompact", "SessionStart"])("forgets on %s, with its subagents", async (event) => {
    const { push, readRule, send } = await session();
    const readers = [{}, { agent_id: "helper" }, { session_id: "two" }];
    for (const reader of readers) await readRule(reader);
    await send(event);
    expect(await Promise.all(readers.map(push))).toEqual(["deny", "deny", "passes"]);
  });

  test("that is long over is cleared away", async () => {
    const { readRule, send, path } = await session();
    await readRule();
    const folder = path(".nxs/troupe/hook-readings");
    utimesSync(`${folder}/${readdirSync(folder)[0]}`, 0, 0);
    await send("SessionStart", { session_id: "two" });
    expect(readdirSync(folder)).toEqual([]);
  });

  test("is held on a path that reaches a guarded file through a link", async () => {
    const { use, path } = await session({ "gateway.yaml": gateway(), "src/deep/a.ts": "" });
    symlinkSync(path("src/deep"), path("link"));
    for (const file_path of [path("link/new.ts"), `${path("link")}/../new.ts`]) {
      expect(await use("Write", { file_path })).toMatchObject({ permissionDecision: "deny" });
    }
    expect(await use("Write", { file_path: path("new.ts") })).toBeUndefined();
  });

  test("reads a guard on replies once, before its turn ends", async () => {
    const { send, push } = await session({ "gateway.yaml": gateway("Be brief.", "") });
    expect(await push()).toBe("passes");
    const reason = expect.stringContaining("Be brief.");
    expect(await send("Stop")).toEqual({ decision: "block", reason });
    expect(await send("Stop")).toEqual({});
  });

  test("is held on nothing where there is no gateway.yaml", async () => {
    expect(await (await session({})).push()).toBe("passes");
  });

  test.each([
    ["is no YAML", "guards: ["],
    ["names no rule", gateway().replace("subject: deploy.git.push", "subject: deploy.gone")],
  ])("can only mend a gateway.yaml that %s", async (_, broken) => {
    const { use, path, write } = await session({ "gateway.yaml": broken });
    const file_path = path("gateway.yaml");
    expect(await use("Bash", { command: "ls", file_path })).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringMatching(/gateway\.yaml:\d+:\d+: error/),
    });
    expect(await use("Edit", { file_path: path("a") })).toMatchObject({
      permissionDecision: "deny",
    });
    expect(await use("Read", { file_path })).toBeUndefined();
    expect(await use("Edit", { file_path })).toMatchObject({ permissionDecision: "ask" });
    write({ "gateway.yaml": gateway() });
    expect(await use("Bash", { command: "ls" })).toBeUndefined();
  });

  test.each([
    "",
    "null",
    '{"hook_event_name":"Other","session_id":"a"}',
    '{"hook_event_name":"PreToolUse","session_id":"a"}',
    '{"hook_event_name":"PreToolUse","tool_name":"Bash"}',
  ])("that sends %j gets no answer", async (input) => {
    const { hooks } = await session();
    expect(await refusal(hooks.answer(input))).toBe("invalid_hook_input");
  });
});

describe("the settings", () => {
  const FILE = ".claude/settings.json";
  const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "./lint.sh" }] };
  const settings = { model: "opus", hooks: { Other: 1, PreToolUse: [theirs] }, env: { A: "é" } };

  test("keep what they held, through two installs and an uninstall", async () => {
    const original = `${JSON.stringify(settings, null, "\t")}\n`.replaceAll("\n", "\r\n");
    const { hooks, read } = await workspaceWith({ [FILE]: `\uFEFF${original}` });
    expect(await hooks.install()).toMatchObject({ changed: true });
    expect(JSON.parse(read(FILE)).hooks.PreToolUse).toMatchObject([theirs, { matcher: "*" }]);
    expect(await hooks.install()).toMatchObject({ changed: false });
    expect(await hooks.uninstall()).toMatchObject({ changed: true });
    expect(read(FILE)).toBe(original);
    expect(await hooks.uninstall()).toMatchObject({ changed: false });
  });

  test("are for a person to change", async () => {
    const team = await startTeam({ coder: [reply("Done.")] });
    const { hooks } = await team.as((await team.ask("coder")).thread_id, "coder");
    expect(await refusal(hooks.install())).toBe("people_only");
    expect(await refusal(hooks.uninstall())).toBe("people_only");
  });

  test("name the project's own nxs once there is one", async () => {
    const { hooks, read, write } = await workspaceWith();
    expect((await hooks.install()).warnings).toMatchObject([{ code: "hook_not_portable" }]);
    write({ "node_modules/.bin/nxs": "" });
    expect((await hooks.install()).warnings).toEqual([]);
    await expect(read(FILE)).toMatchFileSnapshot("snapshots/settings.txt");
  });

  test("stay behind their link, with their mode", async () => {
    const { hooks, read, path } = await workspaceWith({ "mine.json": "{}", ".claude/keep": "" });
    chmodSync(path("mine.json"), 0o640);
    symlinkSync(path("mine.json"), path(".claude/settings.local.json"));
    const { file } = await hooks.install({ local: true });
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
    expect(statSync(file).mode & 0o777).toBe(0o640);
    expect(read("mine.json")).toContain("hook run");
  });

  test.each(["{", "[]", '{"a":1,}', '{"hooks":[]}', '{"hooks":{"Stop":{}}}'])(
    "are refused untouched when they hold %s",
    async (text) => {
      const { hooks, read } = await workspaceWith({ [FILE]: text });
      expect(await refusal(hooks.install())).toBe("invalid_claude_settings");
      expect(await refusal(hooks.uninstall())).toBe("invalid_claude_settings");
      expect(read(FILE)).toBe(text);
    },
  );
});
