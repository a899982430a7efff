import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { dispatch, validTeam, withRules, workspaceAt } from "@troupe/workspace";
import { expect, onTestFinished, test } from "vitest";
import { prune } from "./prune.js";

const person = { kind: "person", name: "user" };

/** A workspace with one answered chat, whose session has a log. */
async function finishedChat() {
  const folder = temporaryFolder({
    ".nxs-personas/coder/SKILL.md": "---\nname: coder\ndescription: Writes code.\n---\nWork.\n",
  });
  const workspace = workspaceAt(folder.path, { HOME: join(folder.path, "home") });
  const { storage, declarations } = workspace;
  onTestFinished(() => {
    storage.close();
    folder.remove();
  });
  const catalogue = await withRules(declarations, await validTeam(declarations));
  const send = { type: "send", from: person, to: "coder", body: "Do it.", refs: {} };
  const { operation, sessions } = dispatch(storage, catalogue, send).state;
  const [{ id: session, turn }] = sessions.values();
  for (const command of [
    { type: "start-turn", session, turn },
    { type: "reply", from: { kind: "session", session, name: "coder" }, body: "Done." },
    { type: "end-turn", session, turn, outcome: { kind: "ended" } },
  ])
    dispatch(storage, operation.id, command);
  const log = join(storage.files.agentLogs, `${session}.spec.json`);
  mkdirSync(storage.files.agentLogs, { recursive: true });
  writeFileSync(log, "{}");
  return { workspace: { ...workspace, caller: person }, thread: operation.id, log };
}

test("a reply that arrives while an operation is being pruned keeps its logs", async () => {
  const { workspace, thread, log } = await finishedChat();
  const request = { olderThanMs: 0 };
  expect(await prune(workspace, { ...request, dryRun: true })).toMatchObject({ logs: 1 });

  const pruning = prune(workspace, request);
  dispatch(workspace.storage, thread, { type: "reply", from: person, thread, body: "More." });
  expect(await pruning).toMatchObject({ operations: [], logs: 0 });
  expect(existsSync(log)).toBe(true);
});
