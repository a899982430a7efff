import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { forPeople } from "@troupe/composer";
import { think } from "@troupe/testing";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { FIXTURES, openToRead, read, restore } from "./readings.mjs";

const versions = readdirSync(FIXTURES)
  .filter((name) => name.endsWith(".db"))
  .map((name) => basename(name, ".db"));

async function restored(version, open, options = {}) {
  const rig = await restore(join(FIXTURES, `${version}.db`), options);
  onTestFinished(rig.close);
  const workspace = await open(rig);
  onTestFinished(workspace.close);
  return { workspace, server: rig.server };
}

test("each release's database is kept", () => {
  expect(versions).toEqual(expect.arrayContaining(["0.1.0", "0.2.0"]));
});

test.each(versions)(
  "a database of %s reads as it did then, with fields added at most",
  async (version) => {
    const { workspace } = await restored(version, openToRead);
    const lines = readFileSync(join(FIXTURES, `${version}.jsonl`), "utf8")
      .trim()
      .split("\n");
    for (const { method, args, result } of lines.map((line) => JSON.parse(line))) {
      // A person is no longer shown a round's messages with the framing that is meant for models.
      for (const message of result.messages ?? []) {
        if (message.from === "__channel__") message.body = forPeople(message.body);
      }
      expect(await read(workspace, method, args), `${method} ${args}`).toMatchObject(result);
    }
  },
);

test.each(versions)("what %s left open can be finished", async (version) => {
  const { workspace, server } = await restored(version, (rig) => rig.open({ host: "in-process" }));
  const { operations } = await workspace.status();
  for (const state of [
    "interrupted",
    "needs_decision",
    "holds_working_tree",
    "working_tree_queue",
  ]) {
    expect(
      operations.some((operation) => operation[state]),
      state,
    ).toBe(true);
  }
  for (const { root: thread, interrupted, needs_decision, approvals } of operations) {
    for (const { approval } of approvals) await workspace.approve({ approval });
    if (interrupted) await workspace.resume({ thread });
    else if (needs_decision && approvals.length === 0)
      await workspace.reply({ thread, body: "Go on." });
    expect(await workspace.wait({ thread })).toMatchObject({
      outcome: "answered",
      answer: expect.stringContaining("Continued."),
    });
  }
  const [{ workflow }] = (await workspace.workflows.list()).instances;
  const { result } = await workspace.workflows.submit({
    workflowId: workflow.id,
    transition: "approve",
  });
  expect(result.status).toBe("succeeded");
  expect(server.problems).toEqual([]);
});

test("thinking that 0.1.0 stored goes back to the model unchanged, with its signature", async () => {
  const thinking = [think("Look first."), { type: "redacted_thinking", data: "sealed" }];
  const { workspace, server } = await restored("0.1.0", (rig) => {
    // The release stored a response's blocks as the API gave them. Its sample has none of these kinds.
    const db = new Sqlite(join(rig.root, ".nxs/workspace.db"));
    const start = '"content":[';
    db.prepare(
      "UPDATE transcripts SET entry = replace(entry, ?, ?) WHERE entry ->> 'kind' = 'response'",
    ).run(start, `${start}${thinking.map((block) => JSON.stringify(block))},`);
    db.close();
    return rig.open({ host: "in-process" });
  });
  const { operations } = await workspace.status();
  const { root: thread } = operations.find(
    ({ needs_decision, threads }) => needs_decision && threads.length === 1,
  );
  await workspace.reply({ thread, body: "Go on now." });
  await workspace.wait({ thread });

  const { body } = server.requests.find(({ lastText }) => lastText.includes("Go on now."));
  const response = body.messages.find(({ role }) => role === "assistant");
  expect(response.content.slice(0, 2)).toEqual(thinking);
  expect(server.problems).toEqual([]);
});

test.each(versions)("a backup made by %s continues nothing by itself", async (version) => {
  const { workspace } = await restored(version, (rig) => rig.open({ host: "in-process" }), {
    asBackup: true,
  });
  const { host, operations } = await workspace.status();
  expect([host, operations.filter(({ needs_person }) => !needs_person)]).toEqual([null, []]);
});
