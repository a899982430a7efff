import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_FILE_BYTES } from "../files/read.js";
import { hasErrors } from "../problems/problem.js";
import { loadTeam, outlineTeam } from "../team/load-team.js";
import { FILE, skill, workspace } from "../team.fixture.js";
import { loadPersona } from "./load-persona.js";
import { skimSkill } from "./skim-skill.js";

/** Mostly the usual, so that a file has few oddities and is often skimmed in spite of one. */
const mostly = (usual: string[], odd: string[], weight = 12) =>
  fc.oneof(
    { weight, arbitrary: fc.constantFrom(...usual) },
    { weight: 1, arbitrary: fc.constantFrom(...odd) },
  );

const WORDS = [
  "coder",
  "Read",
  "a",
  " b",
  " Bash(git add *)",
  ", Grep",
  "é",
  "日本",
  "😀",
  "1",
  "-",
];
const ODD_WORDS = [
  ..." :#'\"\\[]{}()&*!|>%@`?,~/\t\r\0\x7f\x85\xa0\u2028\u200b\ufeff\uffff",
  ...[": ", " #", " # x", " - ", "''", "\\n", "\n  more", "\n", "\n---\n", "\n...\n", "  ", "1.10"],
  ...[
    "true",
    "FALSE",
    "Null",
    "nUll",
    "no",
    " not ",
    "channels",
    "__",
    "NaN",
    ".inf",
    "0x1f",
    "<<",
  ],
];
const value = fc
  .tuple(
    mostly(["", "", '"', "'"], ["[", "| ", "&a ", "!!str "]),
    fc.array(mostly(WORDS, ODD_WORDS, 3), { maxLength: 3 }),
  )
  .map(([mark, words]) => mark + words.join("") + (/["']/.test(mark) ? mark : ""));

const KEYS = ["description", "allowed-tools", "license", "compatibility"];
const ODD_KEYS = ["name", "tools", "disallowed-tools", "nxs", "budget", " license", "Name", "# x"];
const colon = mostly([": "], [":", ":  ", ":\t", " : "], 30);
const lineEnd = mostly(["\n", "\r\n"], ["\r", " \n", "\n\n"], 30);
const fence = mostly(["---"], ["--- ", "----", "", "\n---", "--- x", "..."], 30);
const line = (key: fc.Arbitrary<string>, text: fc.Arbitrary<string>) =>
  fc.tuple(key, colon, text, lineEnd);
const content = fc
  .tuple(
    fc.tuple(mostly([""], ["\ufeff", "\ufeff\ufeff"]), fence, lineEnd),
    line(mostly(["name"], KEYS), fc.oneof(fc.constant("coder"), value)),
    fc.uniqueArray(line(mostly(KEYS, ODD_KEYS), value), { maxLength: 3, selector: ([key]) => key }),
    fc.tuple(fence, mostly(["\nWork.\n", "\r\n", "\nnxc reply\n---\n"], ["", "\r", "x\n"])),
  )
  .map((parts) => parts.flat(2).join(""));

const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

test("a file that is skimmed has no error, and the fields that the parser gives it", async () => {
  const file = join(workspace({ [FILE]: "" }).path, FILE);
  const numRuns = 1500;
  let skimmed = 0;
  const agrees = fc.asyncProperty(content, async (text) => {
    // Overwriting a file makes some file systems wait for the disk.
    rmSync(file);
    writeFileSync(file, text);
    const quick = skimSkill({ file, form: "skill", isRegular: true }, "workspace", undefined);
    if (!quick) return;
    skimmed++;
    const { entries, diagnostics } = await loadPersona(file, "skill", "workspace", undefined);
    expect(hasErrors(diagnostics)).toBe(false);
    const { body: _, ...persona } = asJson(entries[0]?.value);
    delete persona.declaration.hash;
    expect(asJson(quick.value)).toEqual(persona);
  });
  await fc.assert(agrees, { seed: 1, numRuns });
  expect(skimmed).toBeGreaterThan(numRuns / 10);
});

const PLAIN = "name: coder\nallowed-tools: Read";

test.each([
  ["a body that is not UTF-8", { [FILE]: Buffer.from(skill(PLAIN, "caf\xe9"), "latin1") }],
  ["a file that is too large", { [FILE]: skill(PLAIN, "x".repeat(MAX_FILE_BYTES)) }],
  ["a name declared twice", { [FILE]: skill(PLAIN), ".nxs-personas/b/SKILL.md": skill(PLAIN) }],
  [
    "tools that the runtime cannot enforce",
    { [FILE]: skill(PLAIN), "nxs.yaml": "runtime: own\nruntimes: {own: {command: [own]}}" },
  ],
])("there is no outline of a team with %s", async (_, files) => {
  const { path: root } = workspace(files);
  expect(hasErrors((await loadTeam({ root })).diagnostics)).toBe(true);
  expect(await outlineTeam({ root })).toBeUndefined();
});

test("an outline follows a file from plain to nested keys and back", async () => {
  const { path: root } = workspace({ [FILE]: "" });
  const cache = new Map();
  const titles = [];
  for (const keys of [PLAIN, `${PLAIN}\nnxs: {title: Chief}`, PLAIN]) {
    writeFileSync(join(root, FILE), skill(keys));
    titles.push((await outlineTeam({ root, cache }))?.personas.map(({ title }) => title));
  }
  expect(titles).toEqual([[undefined], ["Chief"], [undefined]]);
});
