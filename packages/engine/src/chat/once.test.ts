import { apiError } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { refusal, reply, startTeam } from "./team.fixture.js";

/** Gives the command twice at once and once afterwards. All three must be told the same. */
async function thrice(give) {
  const options = { key: crypto.randomUUID() };
  const [first, ...repeats] = [
    ...(await Promise.all([give(options), give(options)])),
    await give(options),
  ];
  expect(repeats).toEqual([first, first]);
  return first;
}

test("steering, resuming and withdrawing happen once for a key", async () => {
  const working = gate(apiError(401));
  const team = await startTeam({ coder: [working] });
  const thread = await team.start("coder");
  await working.asked;
  await thrice((key) => team.steer({ thread, body: "Be brief.", ...key }));
  const { messages } = await team.thread(thread);
  expect(messages.map(({ kind }) => kind)).toEqual(["request", "steering"]);

  working.open();
  await team.wait({ thread });
  await thrice((key) => team.resume({ thread, ...key }).finally(() => team.wait({ thread })));
  expect(team.requestsOf("coder")).toHaveLength(2);

  expect((await thrice((key) => team.withdraw({ thread, ...key }))).sessions).toHaveLength(1);
});

test("an edit of the board or the memories happens once for a key", async () => {
  const { board, memory } = await startTeam({});
  const { id } = await thrice((key) => board.create({ title: "One", ...key }));
  const { created } = await thrice((key) => board.import("- [ ] Two", key));
  expect((await board.list()).items).toHaveLength(2);
  expect((await thrice((key) => board.addNote(id, "Seen.", key))).notes).toHaveLength(1);
  await thrice((key) => board.claim(id, key));

  // A late repeat does not undo what has come since.
  const edits = (key) => [
    () => board.update(id, { priority: 0, key: `${key}1` }),
    () => board.addDependency(id, created[0].id, { key: `${key}2` }),
    () => board.addMention(id, created[0].id, { key: `${key}3` }),
    () => board.close(id, { key: `${key}4` }),
    () => memory.remember({ key: "style", text: "Tabs." }, { key: `${key}5` }),
  ];
  for (const edit of edits("a")) await edit();
  await board.removeDependency(id, created[0].id);
  await board.removeMention(id, created[0].id);
  const later = await board.update(id, { priority: 3, status: "open" });
  await thrice((key) => memory.forget("style", key));
  for (const edit of edits("a")) await edit();
  expect(await board.show(id)).toMatchObject(later);
  expect((await memory.list()).memories).toEqual([]);
  expect(await refusal(board.close(id, { key: "a1" }))).toBe("key_reused");
});

test("a reply that names its question is refused once another is open", async () => {
  const second = gate(reply("Delete the table?", "--escalate"));
  const team = await startTeam({ coder: [reply("Add it?", "--escalate"), second, reply("Done.")] });
  const { thread_id: thread, message_id: asked } = await team.ask("coder");
  const offered = async () => (await team.operation(thread)).threads[0].actions[0].answers;
  expect(await offered()).toBe(asked);
  const answer = (answers) => team.reply({ thread, body: "Yes, go ahead.", answers });

  await answer(asked);
  expect([await offered(), await refusal(answer(asked))]).toEqual([null, "question_changed"]);
  second.open();
  const { message_id: open } = await team.wait({ thread });
  expect(await refusal(answer(asked))).toBe("question_changed");
  expect(await refusal(answer(null))).toBe("question_changed");
  await answer(open);
  expect((await team.wait({ thread })).answer).toBe("Done.");
  expect((await team.thread(thread)).messages).toHaveLength(6);
});
