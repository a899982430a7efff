import { callTool, say, startScriptedServer } from "@troupe/testing";
import Sqlite from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { appFolder } from "../app/app.fixture.js";
import { persona } from "../project.fixture.js";
import { reply } from "./team.fixture.js";

async function team(script) {
  const server = await startScriptedServer(script);
  onTestFinished(server.close);
  const app = await appFolder(persona("coder"))({ env: server.env, host: "in-process" });
  const answer = async ({ thread_id }) => (await app.wait({ thread: thread_id })).answer;
  return { app, server, answer };
}

it("stores a reply, its call's result and the end of the turn together, or none of them", async () => {
  const { app, answer } = await team(() => reply("Done."));
  await answer(await app.send({ to: "coder", body: "Open the database." }));
  const database = new Sqlite(`${app.root}/.nxs/workspace.db`);
  onTestFinished(() => void database.close());
  database.exec(`CREATE TRIGGER refuse BEFORE INSERT ON transcripts
    WHEN new.entry ->> '$.kind' = 'result' BEGIN SELECT raise(ABORT, 'no room'); END`);

  const { thread_id: thread } = await app.send({ to: "coder", body: "Do it." });
  expect((await app.wait({ thread })).outcome).toBe("interrupted");
  expect((await app.thread(thread)).messages.map(({ body }) => body)).toEqual(["Do it."]);

  database.exec("DROP TRIGGER refuse");
  await app.resume({ thread });
  expect((await app.wait({ thread })).answer).toBe("Done.");
});

it("answers the calls that follow a reply in its response before the turn ends", async () => {
  const late = callTool("Read", { file_path: "notes.md" });
  const { app, server, answer } = await team([[reply("First."), late], reply("Second.")]);
  const sent = await app.send({ to: "coder", body: "Do it." });
  expect(await answer(sent)).toBe("First.");
  expect(await answer(await app.reply({ thread: sent.thread_id, body: "Again." }))).toBe("Second.");
  const results = server.requests[1].body.messages.at(-1).content.slice(0, 2);
  expect(results.map(({ is_error }) => is_error)).toEqual([false, true]);
  expect(results[1].content).toMatch(/repl/i);
});

it("does not send what was pruned while the host kept the conversation in memory", async () => {
  const { app, server, answer } = await team(({ lastText }) =>
    lastText.includes("Do it.") && server.requests.length < 2
      ? [say("Thinking aloud."), reply("Done.")]
      : reply("Done again."),
  );
  const sent = await app.send({ to: "coder", body: "Do it." });
  const thread = sent.thread_id;
  const again = async (body) => {
    await answer(await app.reply({ thread, body }));
    return JSON.stringify(server.requests.at(-1).body);
  };
  await answer(sent);
  expect(await again("Once more.")).toContain("Thinking aloud.");
  expect((await app.prune({ olderThanMs: 0 })).transcripts).toBe(1);
  expect(await again("And again.")).not.toContain("Thinking aloud.");
});
