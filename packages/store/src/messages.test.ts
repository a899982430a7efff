import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { openDatabase } from "./database.js";
import { messageTable } from "./messages.js";
import { messages } from "./schema.js";

function table() {
  const db = openDatabase(":memory:");
  const { add, search } = messageTable(db);
  const plain = { thread: "t", kind: "request", substituted: false, needsRework: false } as const;
  const from = { kind: "person", name: "someone" } as const;
  return {
    db,
    add: (id: string, body: string, composed = false) =>
      add({ ...plain, id, from, body, composed, at: 1 }),
    remove: (id: string) => db.delete(messages).where(eq(messages.id, id)).run(),
    found: (text: string) => [...search(text)].map(({ id }) => id).sort(),
  };
}

test("a message is found once, whether or not its batch has been indexed", () => {
  const { db, add, found } = table();
  for (let n = 1; n <= 150; n++) add(`m${n}`, `common word${n}`, n === 64);
  expect(db.all(sql`SELECT seq FROM unindexed_messages`)).toHaveLength(150 - 128);
  expect(found("common")).toHaveLength(149);
  expect(found("word150")).toEqual(["m150"]);
  expect(found("word64")).toEqual([]);
});

test("a removed message leaves the index, and one that takes its place is found", () => {
  const { db, add, remove, found } = table();
  add("indexed", "apple");
  expect(found("apple")).toEqual(["indexed"]);
  add("waiting", "apple");
  remove("waiting");
  remove("indexed");
  add("successor", "pear");
  expect(found("apple")).toEqual([]);
  expect(found("pear")).toEqual(["successor"]);
  db.run(sql`INSERT INTO messages_text (messages_text, rank) VALUES ('integrity-check', 1)`);
});
