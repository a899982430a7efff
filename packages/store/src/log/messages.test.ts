import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { openDatabase } from "../database.js";
import { transactionsOn } from "../sqlite/transactions.js";
import { messageTable } from "./messages.js";

function table() {
  const db = openDatabase(":memory:");
  const transactions = transactionsOn(db);
  const messages = messageTable(db, transactions);
  const plain = { thread: "t", kind: "request", substituted: false, needsRework: false } as const;
  const from = { kind: "person", name: "someone" } as const;
  return {
    ...messages,
    db,
    write: transactions.write,
    add: (id: string, body: string, composed = false, quoted = []) =>
      transactions.write(() => messages.add({ ...plain, id, from, body, composed }, 1, quoted)),
    found: (text: string) =>
      messages
        .search(text)
        .best()
        .map(({ id }) => id)
        .sort(),
  };
}

test("a message is found once, whether or not it has been indexed", () => {
  const { db, add, index, found } = table();
  for (let n = 1; n <= 150; n++) {
    add(`m${n}`, `common word${n}`, n === 64);
    if (n === 128) index();
  }
  expect(db.all(sql`SELECT seq FROM unindexed_messages`)).toHaveLength(150 - 128);
  expect(found("common")).toHaveLength(149);
  expect(found("word150")).toEqual(["m150"]);
  expect(found("word64")).toEqual([]);
});

test("an overruled message is not found, and one that takes its id is", () => {
  const { db, add, overrule, found, inThread } = table();
  add("indexed", "apple");
  expect(found("apple")).toEqual(["indexed"]);
  add("waiting", "apple");
  overrule("waiting");
  overrule("indexed");
  add("indexed", "pear");
  expect(found("apple")).toEqual([]);
  expect(found("pear")).toEqual(["indexed"]);
  expect(inThread("t")).toMatchObject([{ body: "pear" }]);
  db.run(sql`INSERT INTO messages_text (messages_text, rank) VALUES ('integrity-check', 1)`);
});

test.each([
  ["plain text", "A body that is long enough to be quoted."],
  ["what JSON escapes", '\ufeffA "body" with \\ and \n and \0 and \u2028 and 🎭 in it.'],
])("%s is stored once, and read back from what quotes it", (_, body) => {
  const { db, add, get, overrule, pack, unpack } = table();
  add("request", body);
  add("briefing", `Before. ${body} After.`, true, ["request"]);
  const { text, quotes } = pack({ text: `> ${get("briefing").body}` }, ["briefing"]);
  expect(db.all(sql`SELECT body FROM messages`)).toEqual([{ body }, { body: "Before.  After." }]);
  expect(text).toBe('{"text":"> "}');

  overrule("request");
  add("request", "Another body, under the same id as before.");
  expect(unpack(text, quotes, "entry")).toEqual({ text: `> Before. ${body} After.` });
});

test("a commit's messages keep their order and their quotes, whatever is undone between them", () => {
  const { db, write, add, inThread, found } = table();
  const bodies = Array.from(
    { length: 40 },
    (_, n) => `Body ${n}, which is long enough to be quoted.`,
  );
  write(() => {
    for (const [n, body] of bodies.entries()) {
      add(`m${n}`, body);
      if (n % 19 > 0) continue;
      const fail = () => {
        add("undone", "A body that is never stored at all.");
        expect(found("never")).toEqual(["undone"]);
        throw new Error("Refused");
      };
      expect(() => write(fail)).toThrow("Refused");
    }
    add(
      "report",
      bodies.join("|"),
      true,
      bodies.map((_, n) => `m${n}`),
    );
  });
  expect(db.get(sql`SELECT body FROM messages WHERE id = 'report'`).body).toBe("|".repeat(39));
  const fresh = messageTable(db, transactionsOn(db));
  expect(fresh.inThread("t").map(({ body }) => body)).toEqual([...bodies, bodies.join("|")]);
  expect(inThread("t")).toEqual(fresh.inThread("t"));
  expect(found("never")).toEqual([]);
});

test("a body that a column of text would change is not cut out of JSON", () => {
  const { add, pack, unpack } = table();
  const body = "A body that ends in half a pair: \ud83c";
  add("cut", body);
  const { text, quotes } = pack({ body }, ["cut"]);
  expect(unpack(text, quotes, "fact")).toEqual({ body });
});

test("a word is found by its beginning, by another form, and inside text without spaces", () => {
  const { add, found } = table();
  add("en", "The deployment was running migrations in the Café.");
  add("user", "A user tries.");
  add("ja", "このAPIはデータベースの移行に失敗しました。");
  add("zh", "数据库迁移失败了");
  const expected = {
    en: ["d", "deploy", "runn", "run", "migrati", "migrated", "CAFE", "deploym MIGR"],
    user: ["tried", "users"],
    ja: ["移行", "データベース", "ﾃﾞｰﾀ", "api", "ＡＰＩは", "失敗 移行"],
    zh: ["迁移", "库"],
  };
  for (const [id, texts] of Object.entries(expected))
    for (const text of texts) expect(found(text), text).toEqual([id]);
  for (const text of ["using", "ployment", "行移", "テータ", "", '" * (', "\u0301", "run OR user"])
    expect(found(text), text).toEqual([]);
});

test("a whole word ranks above a beginning, and the excerpt shows it", () => {
  const { add, search } = table();
  for (const id of ["a", "b", "c", "d"]) add(id, "Something else.");
  add("whole", "The port.");
  add("begun", "The portal.");
  expect(search("port").best()).toMatchObject([{ id: "whole" }, { id: "begun" }]);
  const filler = "… ﬁller 🎭 ".repeat(200);
  expect(search("port").excerptOf(`export ${filler}The Port.${filler}`)).toMatch(
    /^….*The Port\..*…$/,
  );
  expect(search("移行").excerptOf(`${"あ".repeat(500)}移行${"🎭".repeat(500)}`)).toMatch(
    /^…あ+移行🎭+…$/u,
  );
});
