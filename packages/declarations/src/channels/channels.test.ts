import { expect, test } from "vitest";
import { load, skill, summary } from "../team.fixture.js";

const PERSONAS = Object.fromEntries(
  ["coder", "tester"].map((name) => [
    `.nxs-personas/${name}/SKILL.md`,
    skill(`name: ${name}\ndescription: Does a job.\nallowed-tools: Read`),
  ]),
);
const file = (name, ...lines) => ({
  [`.nxs-personas/channels/${name}.yaml`]: [
    `name: ${name}`,
    "description: Does a job.",
    ...lines,
  ].join("\n"),
});
/** Loads a channel whose file goes on, from line 3, with these lines. */
const channel = (...lines) => load({ ...PERSONAS, ...file("work", ...lines) });
const steps = (...items) => ["members: []", "steps:", ...items.map((item) => `  - {${item}}`)];
const names = (list) => list.map(({ name }) => name);

test("a channel gets its defaults", async () => {
  const { channels, diagnostics } = await channel("members: [tester, coder]");
  expect(diagnostics).toEqual([]);
  expect(channels).toEqual([
    {
      name: "work",
      description: "Does a job.",
      members: ["tester", "coder"],
      kind: "group",
      flow: "parallel",
      expects: "all",
      visibility: "requester_only",
      workingTree: "shared",
      preconditions: [],
      steps: [],
      declaration: { file: expect.any(String), origin: "workspace", hash: expect.any(String) },
    },
  ]);
});

test("steps bring their targets in as members, and bare numbers stay text", async () => {
  const { channels, diagnostics } = await channel(
    ...steps(
      "id: 1, target: coder, next: 2, input: []",
      "id: 2, target: tester, on_needs_rework: 1, max_passes: 3, resume: false, input: [request, 1]",
    ),
    "preconditions: [{name: clean, run: true, expect: 00}, {name: quiet, run: ls, expect: ''}]",
    "timeout: 1h 30m",
  );
  expect(diagnostics).toEqual([]);
  expect(channels[0]).toMatchObject({
    members: ["coder", "tester"],
    timeout: { kind: "silence", ms: 5_400_000 },
    preconditions: [{ run: "true", expect: "00" }, { expect: "" }],
    steps: [
      { id: "1", next: "2", input: [] },
      { id: "2", rework: { step: "1", maxPasses: 3 }, resume: false, input: ["request", "1"] },
    ],
  });
});

test("a timeout may be an instant", async () => {
  const { channels } = await channel("members: [coder]", "timeout: 2030-01-31T18:00:00+01:00");
  expect(channels[0].timeout).toEqual({ kind: "instant", at: Date.UTC(2030, 0, 31, 17) });
});

const ONE = "members: [coder]";
test.each([
  ["error missing_key 1:1", []],
  ["error empty_channel 3:10", ["members: []"]],
  ["error channel_cycle 3:11", ["members: [work]"]],
  ["warning duplicate_member 3:18", ["members: [coder, coder]"]],
  ["error duplicate_member 3:18", ["members: [coder, coder]", "flow: sequential"]],
  ["error not_a_member 4:11", [ONE, "expects: [tester]"]],
  ["error invalid_value 4:10", [ONE, "expects: []"]],
  ["error conflicting_keys 4:1", [ONE, "expects: [coder]", "flow: sequential"]],
  ["error missing_key 4:1", [ONE, "on_complete: summarize"]],
  ["warning idle_key 4:1", [ONE, "summary_prompt: Be short."]],
  ["error invalid_value 4:10", [ONE, "timeout: 30"]],
  ["error invalid_value 4:10", [ONE, "timeout: 0s"]],
  ["error invalid_value 4:10", [ONE, "timeout: 2030-02-31T00:00:00Z"]],
  ["warning unknown_key 4:1", [ONE, "timeot: 3m"]],
  ["error duplicate_key 4:1", [ONE, ONE]],
  ["error conflicting_keys 6:1", [...steps("id: a, target: coder"), "flow: sequential"]],
  ["error invalid_step_id 5:10", steps("id: request, target: coder")],
  ["error duplicate_step 6:10", steps("id: a, target: coder", "id: a, target: coder")],
  ["error unknown_step 5:34", steps("id: a, target: coder, next: b")],
  ["error unknown_step 5:36", steps("id: a, target: coder, input: [b]")],
  ["error unknown_step 5:45", steps("id: a, target: coder, on_needs_rework: b, max_passes: 2")],
  ["error missing_key 5:28", steps("id: a, target: coder, on_needs_rework: a")],
  ["error invalid_value 5:40", steps("id: a, target: coder, max_passes: 1, on_needs_rework: a")],
  ["error step_loop 6:34", steps("id: a, target: coder, next: b", "id: b, target: coder, next: a")],
  ["warning unreachable_step 6:10", steps("id: a, target: coder", "id: b, target: coder")],
  ["error model_on_step 5:28", steps("id: a, target: coder, model: opus")],
])("%s for %j", async (problem, lines) => {
  const { channels, diagnostics } = await channel(...lines);
  expect(summary(diagnostics)).toEqual([problem]);
  expect(channels).toHaveLength(problem.startsWith("error") ? 0 : 1);
});

test("a missing member takes out its channel and those around it, and nothing else", async () => {
  const team = await load({
    ...PERSONAS,
    ...file("all", "members: [review, coder]"),
    ...file("review", "members: [testr]"),
    ...file("solo", ONE),
  });
  expect(summary(team.diagnostics)).toEqual(["warning unknown_member 3:11"]);
  expect(team.diagnostics[0].remedy).toContain('Did you mean "tester"?');
  expect(names(team.channels)).toEqual(["solo"]);
  expect(team.unusable).toEqual([
    { name: "review", causes: team.diagnostics },
    { name: "all", causes: team.diagnostics },
  ]);
});

test("channels that reach each other are reported once, with the way", async () => {
  const team = await load({ ...file("a", "members: [b]"), ...file("b", "members: [a]") });
  expect(team.diagnostics.map(({ msg }) => msg)).toEqual([
    'The channel "a" reaches itself: a → b → a.',
  ]);
  expect(team.channels).toEqual([]);
});

test("a channel has no session to resume", async () => {
  const outer = file("outer", ...steps("id: a, target: inner, resume: true"));
  const team = await load({ ...PERSONAS, ...file("inner", ONE), ...outer });
  expect(summary(team.diagnostics)).toEqual(["error resume_on_channel 5:28"]);
});

test("a name is declared once, whatever the kind and the form", async () => {
  const team = await load({
    ...PERSONAS,
    ...file("coder", "members: [tester]"),
    ...file("work", "members: [tester]"),
    ".nxs-personas/channels.yaml": "- {name: work, description: Does a job., members: [tester]}",
  });
  expect(team.diagnostics.map(({ code }) => code)).toEqual(["duplicate_name", "duplicate_name"]);
  expect(team.diagnostics[0].msg).toMatch(/channels\/work\.yaml and in .*channels\.yaml/);
  expect(team.channels).toEqual([]);
});

test.each([
  ["- name: a\n  description: Does a job.\n  members: [coder]\n", ["a"], []],
  ["\uFEFF- name: a\r\n  description: Does a job.\r\n  members: [coder]", ["a"], []],
  ["# Nothing yet.\n", [], []],
  ["name: a\n", [], ["error invalid_value 1:1"]],
  ["- name: a\n  members: coder\n", [], ["error invalid_value 2:12"]],
])("the older list %j", async (text, loaded, problems) => {
  const team = await load({ ...PERSONAS, ".nxs-personas/channels.yaml": text });
  expect([names(team.channels), summary(team.diagnostics)]).toEqual([loaded, problems]);
});
