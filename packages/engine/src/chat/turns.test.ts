import { callTool, say } from "@troupe/testing";
import Sqlite from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { reply, startTeam } from "./team.fixture.js";

it("stores a reply, its call's result and the end of the turn together, or none of them", async () => {
  const team = await startTeam({ coder: () => reply("Done.") });
  await team.ask("coder", "Open the database.");
  const database = new Sqlite(team.path(".nxs/workspace.db"));
  onTestFinished(() => void database.close());
  database.exec(`CREATE TRIGGER refuse BEFORE INSERT ON transcripts
    WHEN new.entry ->> '$.kind' = 'result' BEGIN SELECT raise(ABORT, 'no room'); END`);

  const thread = await team.start("coder", "Do it.");
  expect((await team.wait({ thread })).outcome).toBe("interrupted");
  expect((await team.thread(thread)).messages.map(({ body }) => body)).toEqual(["Do it."]);

  database.exec("DROP TRIGGER refuse");
  await team.resume({ thread });
  expect((await team.wait({ thread })).answer).toBe("Done.");
});

it("answers the calls that follow a reply in its response before the turn ends", async () => {
  const late = callTool("Read", { file_path: "notes.md" });
  const team = await startTeam({ coder: [[reply("First."), late], reply("Second.")] });
  const { thread_id: thread, answer } = await team.ask("coder");
  expect(answer).toBe("First.");
  await team.reply({ thread, body: "Again." });
  expect((await team.wait({ thread })).answer).toBe("Second.");
  const results = team.requestsOf("coder")[1].body.messages.at(-1).content.slice(0, 2);
  expect(results.map(({ is_error }) => is_error)).toEqual([false, true]);
  expect(results[1].content).toMatch(/repl/i);
});

it("does not send what was pruned while the host kept the conversation in memory", async () => {
  const responses = [[say("Thinking aloud."), reply("Done.")]];
  const team = await startTeam({ coder: () => responses.shift() ?? reply("Done again.") });
  const { thread_id: thread } = await team.ask("coder");
  const again = async (body) => {
    await team.reply({ thread, body });
    await team.wait({ thread });
    return JSON.stringify(team.requestsOf("coder").at(-1).body);
  };
  expect(await again("Once more.")).toContain("Thinking aloud.");
  expect((await team.prune({ olderThanMs: 0 })).transcripts).toBe(1);
  expect(await again("And again.")).not.toContain("Thinking aloud.");
});
