import { expect, test } from "vitest";
import { refusal, workspaceWith } from "../edits/workspace.fixture.js";

const gateway = (body = "Attack the patch.") => `
skills:
  review.code.adversarial: {verb: review, lifecycle: stable, body: ${body}}
  review.docs.tone: {verb: review, lifecycle: stable, body: Read it aloud.}
  plan.work.small: {verb: plan, lifecycle: experimental, body: Plan an adversarial review last.}
workflows:
  ship: {description: Review and release., initialState: done, states: {done: {terminal: true}}}
`;
const FILES = {
  "gateway.yaml": gateway(),
  ".nxs-personas/critic/SKILL.md": "---\nname: critic\ndescription: Reviews prose.\n---\nBe kind.",
};

const searcher = (rules) => async (text, options) =>
  (await rules.search(text, options)).items.map(({ item }) => item.id);

test("a search ranks rules, workflows and personas, and needs no database", async () => {
  const { rules, hasDatabase } = await workspaceWith(FILES);
  const ids = searcher(rules);
  const all = await ids("adversarial review");
  expect(all.slice(0, 2)).toEqual(["review.code.adversarial", "plan.work.small"]);
  expect(all).toHaveLength(5);
  expect(await ids("review", { kind: "workflow" })).toEqual(["ship"]);
  expect(await ids("review", { kind: "persona" })).toEqual(["critic"]);
  expect(await ids("review", { kind: "skill", verb: "plan" })).toEqual(["plan.work.small"]);
  expect(await ids("", { verb: "review", limit: 1 })).toEqual(["review.code.adversarial"]);
  expect(hasDatabase()).toBe(false);
});

test("a search finds beginnings and words inside Japanese text, and says when it has more", async () => {
  const rule =
    "  plan.db.move: {verb: plan, lifecycle: stable, body: データベースの移行を計画する。}";
  const { rules } = await workspaceWith({
    "gateway.yaml": gateway().replace("workflows:", `${rule}\nworkflows:`),
  });
  const ids = searcher(rules);
  expect(await ids("移行")).toEqual(["plan.db.move"]);
  expect(await ids("adversaria")).toEqual(["review.code.adversarial", "plan.work.small"]);
  expect(await rules.search("adversarial", { limit: 1 })).toMatchObject({
    items: [{}],
    more: true,
  });
  expect(await rules.search("adversarial", { limit: 2 })).toMatchObject({ more: false });
});

test("neither a search nor the list gives a body away", async () => {
  const { rules } = await workspaceWith(FILES);
  for (const result of [await rules.search("attack"), await rules.list({ verb: "review" })]) {
    expect(JSON.stringify(result)).toContain("review.code.adversarial");
    expect(JSON.stringify(result)).not.toMatch(/Attack|plan\.work/);
  }
});

test("a filter or subject that cannot match is refused", async () => {
  const { rules } = await workspaceWith(FILES);
  const calls = [{ kind: "rule" }, { verb: "critique" }, { limit: 0 }].map((options) =>
    rules.search("review", options),
  );
  expect(await Promise.all([...calls, rules.show("constructor")].map(refusal))).toEqual([
    "INVALID_KIND",
    "INVALID_VERB",
    "INVALID_LIMIT",
    "UNKNOWN_SUBJECT",
  ]);
});

test("an edit counts from the next reload, and a broken one leaves the registry as it was", async () => {
  const { rules, write, check } = await workspaceWith(FILES);
  const seen = async () => [
    (await rules.show("review.code.adversarial")).body,
    await searcher(rules)("defend"),
  ];
  await seen();
  write({ "gateway.yaml": gateway("Defend it.") });
  expect(await seen()).toEqual(["Attack the patch.", []]);
  expect(await rules.reload()).toMatchObject({ rules: 3, workflows: 1 });
  expect(await seen()).toEqual(["Defend it.", ["review.code.adversarial"]]);

  write({ "gateway.yaml": gateway('""') });
  const diagnostics = [{ code: "MISSING_BODY", line: 3 }];
  await expect(rules.reload()).rejects.toMatchObject({ diagnostics });
  expect(await seen()).toEqual(["Defend it.", ["review.code.adversarial"]]);
  expect((await check()).diagnostics).toContainEqual(expect.objectContaining(diagnostics[0]));
});

test("a first load that failed is tried again", async () => {
  const { rules, write } = await workspaceWith({ "gateway.yaml": "skills: [" });
  await expect(rules.list()).rejects.toThrow("invalid_yaml");
  write(FILES);
  expect((await rules.list()).rules).toHaveLength(3);
});

test("a file is hashed as the registry would, even when its own hash has drifted", async () => {
  const { rules } = await workspaceWith({
    ...FILES,
    "body.md": "\ufeffAttack\r\nthe patch.",
    "old.yaml": "skills: {review.code: {body: Attack the patch., hash: old}}",
  });
  const { hash } = await rules.show("review.code.adversarial");
  expect((await rules.hash("body.md")).hashes).toEqual([{ subject: null, hash }]);
  expect((await rules.hash("old.yaml")).hashes).toEqual([{ subject: "review.code", hash }]);
  await expect(rules.hash("gone.md")).rejects.toThrow("There is no such file.");
});
