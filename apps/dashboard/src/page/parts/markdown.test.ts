import fc from "fast-check";
import { expect, test } from "vitest";
import { formatted, textOf } from "./markdown.js";

/** The elements of a tag, in order. */
function all(content, tag) {
  if (Array.isArray(content)) return content.flatMap((it) => all(it, tag));
  if (!content?.type) return [];
  return [...(content.type === tag ? [content] : []), ...all(content.props.children, tag)];
}
const texts = (text, tag) => all(formatted(text), tag).map(textOf);

test.each([
  "__init__.py and **/*.test.js",
  "[BLOCKER]: src/auth.ts:42",
  "5~10 or 20~30",
  "~/a and ~/b~",
  "src/**/a/**/b and *.js, lib/*.ts",
  "rm *.o build/*",
  "2*3*4 and 2**8 + 2**9",
  "f(*args, **kwargs) and g(*a)",
  "_private_ and __all__",
  "C:\\Users\\_me\\.config and \\d+\\.\\d+",
  "make \\\ninstall",
  "def f():\n    return 1",
  "Array<string> and a[0](1) and &#8238;",
])("%j shows exactly as it was written", (text) => {
  expect(textOf(formatted(text))).toBe(text);
});

test("what is meant as markup is still drawn", () => {
  const text = "**Bold:** *it*, ~~gone~~ (**`a`**) これは**重要**です ***both***.";
  expect(texts(text, "strong")).toEqual(["Bold:", "a", "重要", "both"]);
  expect([texts(text, "em"), texts(text, "del")]).toEqual([["it", "both"], ["gone"]]);
});

test("a table keeps a bar inside code, and the cells past its header", () => {
  const text = "| run | result |\n|-|-|\n| `npm test | tail` | red |\n| a \\| b | | `c | d |";
  expect(texts(text, "td")).toEqual(["npm test | tail", "red", "a | b", "", "`c", "d"]);
});

test("a list keeps its numbers and signs, a link its address, and code its language", () => {
  expect(texts("3. a\n7. b\n\n- old\n+ new", "li")).toEqual(["3.a", "7.b", "-old", "+new"]);
  const link = '[docs](https://example.invalid/a "Title")';
  expect(textOf(formatted(link))).toBe('docs (https://example.invalid/a "Title")');
  expect(texts("```js title=a.js\nx\n```", "p")).toEqual(["js title=a.js"]);
});

test("a block takes its direction from its text, and code runs from the left", () => {
  const content = formatted("שלום `a()`\n\n- مرحبا");
  const dirs = ["p", "li", "code"].map((tag) => all(content, tag)[0].props.dir);
  expect(dirs).toEqual(["auto", "auto", "ltr"]);
});

const SIGNS = [
  ..."*_~`|[]()<>#!\\:-+=\"'./& \n\t",
  ...["**", "__", "~~", "``", "\n\n", "\n\n", "  \n", "\r\n", "\n    ", "&amp;", "<!--", "-->"],
  ...["\n```", "\n~~~", "\n# ", "\n> ", "\n- ", "\n  * ", "\n- [ ] ", "\n---\n", "\n===\n"],
];
/** Each `W` becomes a word, and each `N` a number, that is nowhere else in the text. */
const SHAPES = [
  ...["W", "W", " W ", "\nN. W", "\nN) ", "\n[W]: W", '\n\n[W]: W "W"\n', "[W][W]", "[W](W)"],
  ...[
    '[W](https://W.invalid/W "W")',
    '![W](https://W.invalid "W")',
    "<https://W.invalid>",
    "<W W>",
  ],
  ...["\n\n| W | W |\n|-|:-:|\n", "\n| W | `W | W` | W |", "\n```W W\nW\n```\n", "**W**", "`W`"],
];

test("every word of any text shows, in order, with no need to fall back on plain text", () => {
  const part = fc.oneof(fc.constantFrom(...SIGNS), fc.constantFrom(...SHAPES));
  const property = fc.property(fc.array(part, { maxLength: 40, size: "max" }), (parts) => {
    let n = 100;
    const text = parts.join("").replace(/[WN]/g, (it) => (it === "W" ? `w${n++}語` : `${n++}`));
    expect(textOf(formatted(text)).match(/\d{3}/g)).toEqual(text.match(/\d{3}/g));
  });
  fc.assert(property, { seed: 20, numRuns: 1000 });
});
