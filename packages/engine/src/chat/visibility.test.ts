import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { channel, refusal, reply, startTeam } from "./team.fixture.js";

/** A round in which `first` has answered, while `second` and an outsider are still at work. */
async function roundUnderWay(keys) {
  const team = await startTeam(
    { first: [reply("It is an aardvark.")], second: [gate()], outsider: [gate()] },
    channel("panel", `members: [first, second]\n${keys}`),
  );
  const root = await team.start("panel", "Name the zebra.");
  const other = await team.start("outsider");
  await team.until(root, "first", "done");
  await team.until(root, "second", "working");
  await team.until(other, "outsider", "working");
  const first = await team.threadTo(root, "first");

  /** What each way of reading gives a reader of the request, and of the answer of `first`. */
  async function readBy(reader) {
    const finds = async (text) => (await reader.search({ text })).hits.length > 0;
    const { threads } = await reader.threads();
    const { operations } = await reader.status({ thread: root });
    return {
      request: {
        shown: await refusal(reader.thread(root)),
        listed: threads.some(({ thread_id }) => thread_id === root),
        found: await finds("zebra"),
        inStatus: JSON.stringify(operations).includes("zebra"),
      },
      answer: {
        shown: await refusal(reader.thread(first.thread_id)),
        listed: threads.some(({ thread_id }) => thread_id === first.thread_id),
        found: await finds("aardvark"),
      },
      transcript: await refusal(reader.transcript(first.session)[Symbol.asyncIterator]().next()),
    };
  }
  return {
    person: await readBy(team),
    author: await readBy(await team.as(root, "first")),
    member: await readBy(await team.as(root, "second")),
    outsider: await readBy(await team.as(other, "outsider")),
  };
}

const OPEN = { shown: "accepted", listed: true, found: true };
const SHUT = { shown: "not_visible", listed: false, found: false };
const ALL = { request: { ...OPEN, inStatus: true }, answer: OPEN, transcript: "accepted" };
const MESSAGES = { ...ALL, transcript: "not_visible" };
const REQUEST = { ...MESSAGES, answer: SHUT };
const NOTHING = { ...REQUEST, request: { ...SHUT, inStatus: false } };

test.each([
  ["visibility: requester_only", REQUEST, NOTHING],
  ["visibility: all_members", MESSAGES, NOTHING],
  ["kind: public", REQUEST, REQUEST],
  ["kind: public\nvisibility: all_members", MESSAGES, MESSAGES],
])("every way of reading obeys %j", async (keys, member, outsider) => {
  expect(await roundUnderWay(keys)).toEqual({ person: ALL, author: ALL, member, outsider });
});

test("a member cannot read the others' words in the round's own answer", async () => {
  const team = await startTeam(
    { first: [reply("Is it an aardvark?", "--escalate")], second: [reply("No idea.")] },
    channel("panel", "members: [first, second]"),
  );
  const { thread_id: root, answer } = await team.ask("panel");
  expect(answer).toContain("aardvark");
  expect((await team.threadTo(root, "panel")).activity).toEqual({
    kind: "needs_decision",
    question: "first: Is it an aardvark?",
    acceptable: false,
  });

  const second = await team.as(root, "second");
  const seen = [await second.thread(root), await second.status(), await second.threads()];
  expect(JSON.stringify(seen)).not.toContain("aardvark");
  expect(await second.search({ text: "aardvark" })).toEqual({ hits: [], total: 0 });
});

test("a search takes any text as words, and needs all of them", async () => {
  const team = await startTeam({ coder: [reply("The café rounds down.")] });
  const { thread_id } = await team.ask("coder");
  const hits = async (text) => (await team.search({ text })).hits;
  expect(await hits('"ROUNDS* (café')).toMatchObject([{ thread_id, from: "coder" }]);
  expect(await hits("rounds OR zebra")).toEqual([]);
  expect(await hits("'; --")).toEqual([]);
  await team.ask("coder", "Round it.");
  expect(await team.search({ text: "roun", limit: 1 })).toMatchObject({ hits: [{}], total: 3 });
});
