import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { openSearchIndex } from "./search-index.js";

const rule = (id, body) => ({
  ...{ id, kind: "guidance", title: id, description: "" },
  ...{ verb: "review", source: "", body },
});
const ids = (index, text) => index.search({ text, limit: 5 }).map(({ item }) => item.id);

function opener(files = {}) {
  const folder = temporaryFolder(files);
  onTestFinished(folder.remove);
  return () => {
    const index = openSearchIndex(join(folder.path, "search.db"));
    onTestFinished(index.close);
    return index;
  };
}

test("only what changed is written, by a later process too", () => {
  const open = opener();
  const [kept, edited] = [rule("a", "apples"), rule("b", "pears")];
  expect(open().update([kept, edited])).toBe(2);
  const later = open();
  expect(later.update([kept, edited])).toBe(0);
  expect(later.update([kept, rule("b", "plums")])).toBe(2);
  expect(["apple", "pear", "plum"].map((text) => ids(later, text))).toEqual([["a"], [], ["b"]]);
});

test("two processes with different registries each search their own", () => {
  const open = opener();
  const [one, two] = [open(), open()];
  one.update([rule("old", "apples")]);
  two.update([rule("new", "apples")]);
  expect([ids(one, "apples"), ids(two, "apples")]).toEqual([["old"], ["new"]]);
});

test("a file that is no index is replaced", () => {
  const index = opener({ "search.db": "This is no database. ".repeat(50) })();
  index.update([rule("a", "apples")]);
  expect(ids(index, "apples")).toEqual(["a"]);
});

test("no text is query syntax", () => {
  const index = opener()();
  index.update([rule("a", "Naïve apples"), rule("b", "pears")]);
  const many = Array.from({ length: 5000 }, (_, n) => `w${n}`).join(" ");
  for (const text of ['"apples', "NOT apples", "id:apples*", "NEAR(apples", "\0NAIVE\ud800"]) {
    expect(ids(index, text), text).toEqual(["a"]);
  }
  expect(ids(index, `apples ${many}`)).toEqual(["a"]);
  for (const text of ['"', "*", "' OR 1 --", "\u0301", "🍎"]) expect(ids(index, text)).toEqual([]);
});

test("in a large library, a word that most documents hold counts only when no other is found", () => {
  const index = opener()();
  const crowd = Array.from({ length: 1100 }, (_, n) => rule(`r${n}`, "check the work"));
  index.update([...crowd, rule("rare", "the apples"), rule("keen", "check check check")]);
  expect(ids(index, "check the apples")).toEqual(["rare"]);
  expect(ids(index, "check bananas")[0]).toBe("keen");
});
