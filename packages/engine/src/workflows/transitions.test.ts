import { expect, test } from "vitest";
import { refusal } from "../edits/workspace.fixture.js";
import { expr, oneStep, rule, withFlow } from "./workflow.fixture.js";

const READ_FIRST = { guards: [{ kind: "guidance_acknowledged", subject: "review.notes" }] };
const skills = (body) => `skills:\n${rule("review.notes", body)}`;

test("a reading opens the guard of its own instance only, and raises no version", async () => {
  const flow = await withFlow(oneStep(READ_FIRST), { top: skills("Be exact.") });
  const [one, other] = [await flow.start(), await flow.start()];
  await flow.rules.show("review.notes");
  const refused = await flow.submit(one, "go");
  expect(refused).toEqual({ ...one, error: expect.objectContaining({ code: "GUARD_REJECTED" }) });
  expect((await flow.get(one, "go")).explanation.reasons).toEqual([refused.error]);

  await flow.workflows.read({ workflowId: one.workflow.id, subject: "review.notes" });
  expect((await flow.get(one, "go")).explanation.allowed).toBe(true);
  expect((await flow.submit(one, "go")).result.status).toBe("succeeded");
  expect((await flow.submit(other, "go")).error.code).toBe("GUARD_REJECTED");
});

test("each instance keeps its own text, even of a rule whose hash has not changed", async () => {
  const flow = await withFlow(oneStep(READ_FIRST), { top: skills("Be exact.") });
  const old = await flow.start();
  flow.rewrite(skills("Be\n\nexact."));
  await flow.rules.reload();
  const read = ({ workflow }) =>
    flow.workflows.read({ workflowId: workflow.id, subject: "review.notes" });
  const [first, second] = [await read(old), await read(await flow.start())];
  expect([first.body, second.body]).toEqual(["Be exact.", "Be\n\nexact."]);
  expect(first.hash).toBe(second.hash);
});

test("a transition is submitted once for a key, and a refusal leaves the key free", async () => {
  const states = { a: { transitions: { go: { target: "a", ...READ_FIRST } } } };
  const flow = await withFlow(states, { top: skills("Be exact.") });
  const { id: workflowId, version } = (await flow.start()).workflow;
  const submit = () => flow.workflows.submit({ workflowId, transition: "go", key: "k" });
  expect((await submit()).error.code).toBe("GUARD_REJECTED");
  await flow.workflows.read({ workflowId, subject: "review.notes" });
  const moved = await submit();
  expect([moved.workflow.version, await submit()]).toEqual([version + 1, moved]);
});

test("rules are offered at the workflow, the state and the link", async () => {
  const subjects = ["review.all", "review.here", "review.move"];
  const flow = await withFlow(
    { a: { ...oneStep({ skills: ["review.move"] }).a, skills: ["review.here", "review.all"] } },
    {
      workflow: { skills: ["review.all"] },
      top: ["skills:", ...subjects.map((subject) => rule(subject, "Text."))].join("\n"),
    },
  );
  const offered = ({ guidance }) => guidance.refs.map(({ subject }) => subject);
  const view = await flow.start();
  expect(offered(view)).toEqual(["review.all", "review.here"]);
  expect(offered(view.links[0])).toEqual(["review.move"]);
  expect(offered(await flow.submit(view, "go"))).toEqual(["review.all"]);
});

test("a refusal changes nothing but the log", async () => {
  const flow = await withFlow(
    oneStep({
      actor: "human",
      inputSchema: { type: "object", required: ["n"] },
      output: { seen: true, n: "$.arguments.n" },
    }),
    { workflow: { blackboard: { n: { type: "integer" } } } },
  );
  const view = await flow.start();
  const attempts = {
    STALE_WORKFLOW_VERSION: ["go", { n: 1 }, { expectedVersion: 7 }],
    INVALID_TRANSITION: ["constructor"],
    ACTOR_MISMATCH: ["go", { n: 1 }, { asAgent: true }],
    INPUT_SCHEMA_VIOLATION: ["go", {}],
    BLACKBOARD_TYPE_ERROR: ["go", { n: "one" }],
    LIMIT_EXCEEDED: ["go", { n: "x".repeat(1024 * 1024) }],
  };
  for (const [code, attempt] of Object.entries(attempts)) {
    const { error, ...rest } = await flow.submit(view, ...attempt);
    expect([error.code, rest]).toEqual([code, view]);
  }
  expect(view.result.status).toBe("waiting");
  expect((await flow.events(view)).slice(1).map(({ code }) => code)).toEqual(Object.keys(attempts));
  expect((await flow.submit(view, "go", { n: 1 })).context).toEqual({ seen: true, n: 1 });
});

test("expressions compare values without converting them", async () => {
  const verdicts = {
    "$.context.n == 2": true,
    "$.context.n == '2'": false,
    "$.context.n>=2.0": true,
    "$.context.n < 10": true,
    "$.context.absent < 1": false,
    "$.context.absent == null": true,
    "$.context.constructor == null": false,
    "$.context.list[5] == null": true,
    "$.context.list[*].ok contains true": true,
    "$.context.text == 'a == b'": true,
    '$.context.text starts_with "a ="': true,
    "$.context.text contains 'z'": false,
    "$.context.list contains 'x'": true,
    "$.context.list[1].ok == true": true,
    "$.workflow.input.tag != 'v1'": false,
  };
  const transitions = Object.fromEntries(
    Object.keys(verdicts).map((text) => [text, { target: "end", guards: [expr(text)] }]),
  );
  const initialContext = { n: 2, absent: null, text: "a == b", list: ["x", { ok: true }] };
  const flow = await withFlow({ a: { transitions } }, { workflow: { initialContext } });
  const view = await flow.start({ tag: "v1" });
  for (const [text, verdict] of Object.entries(verdicts)) {
    expect((await flow.get(view, text)).explanation.allowed, text).toBe(verdict);
  }
});

test("outputs read the old context, and branches the new", async () => {
  const output = {
    n: { add: ["$.context.n", { multiply: [2, 3] }] },
    old: "$.context.n",
    half: { divide: [{ subtract: [9, "$.context.n"] }, "$.arguments.by"] },
    label: { concat: ["v", "$.context.n", "$.context.absent"] },
    raw: { set: "$.context.n" },
  };
  const branches = ["$.context.n == 1", "$.context.n == 7", "$.context.n > 0"].map(
    (text, index) => ({ when: expr(text), target: index === 1 ? "bad" : "a" }),
  );
  const flow = await withFlow(
    { ...oneStep({ output, branches }), bad: { terminal: true, outcome: "failure" } },
    { workflow: { initialContext: { n: 1 } } },
  );
  const view = await flow.start();
  expect((await flow.submit(view, "go", { by: 0 })).error.code).toBe("BLACKBOARD_TYPE_ERROR");
  const { context, result } = await flow.submit(view, "go", { by: 2 });
  expect(context).toEqual({ n: 7, old: 1, half: 4, label: "v1", raw: "$.context.n" });
  expect(result.status).toBe("failed");
});

test("a chain stops at its depth, and cannot be steered past the transition that is due", async () => {
  const again = { target: "a", actor: "deterministic", output: { n: { add: ["$.context.n", 1] } } };
  const transitions = {
    again: { ...again, guards: [expr("$.context.n != 5")] },
    leave: { target: "end", actor: "deterministic" },
  };
  const flow = await withFlow(
    { a: { transitions } },
    { workflow: { maxChainDepth: 3, initialContext: { n: 0 } } },
  );
  const view = await flow.start();
  expect([view.context.n, view.result.halted.code]).toEqual([3, "CHAIN_DEPTH_EXCEEDED"]);
  expect((await flow.submit(view, "leave")).error.code).toBe("GUARD_REJECTED");
  const { workflow, result } = await flow.submit(view, "again");
  expect([workflow.version, result]).toEqual([6, { status: "succeeded" }]);
});

test("input gets its defaults, and guidance is filled in once", async () => {
  const guidance = "{{ $.workflow.input.note }} / {{$.workflow.input.tag}} / {{ $.context.x }}";
  const inputSchema = { required: ["note"], properties: { tag: { default: "v1" } } };
  const flow = await withFlow({ a: { ...oneStep().a, guidance } }, { workflow: { inputSchema } });
  expect(await refusal(flow.start({}))).toBe("INPUT_SCHEMA_VIOLATION");
  expect(flow.hasDatabase()).toBe(false);
  const view = await flow.start({ note: "{{ $.workflow.input.tag }}" });
  expect(view.guidance.instructions).toBe("{{ $.workflow.input.tag }} / v1 / (x: unset)");
});

test("one run id gives one instance, and one version takes one submission", async () => {
  const flow = await withFlow(oneStep({ target: "a" }));
  const [view, twin] = await Promise.all([1, 2].map(() => flow.start({}, { runId: "nightly" })));
  expect(twin).toEqual(view);
  const both = await Promise.all([flow.submit(view, "go"), flow.submit(view, "go")]);
  expect(both.map(({ error }) => error?.code)).toEqual([undefined, "STALE_WORKFLOW_VERSION"]);
  expect((await flow.workflows.list()).instances).toMatchObject([{ run_id: "nightly" }]);
});

test.each([
  ['the guard "role"', { guards: [{ kind: "role", role: "admin" }] }],
  ['the guard "role"', { branches: [{ when: { kind: "role" }, target: "a" }] }],
  ["the expression", { guards: [expr("$.context.a == 1 || $.context.b == 1")] }],
  ['the key "gaurds"', { gaurds: [expr("1 == 2")] }],
  ['the executor "tool_source"', { executor: { kind: "tool_source" } }],
  ['the key "executer"', { executer: { kind: "cli", command: "true" } }],
  ['the key "guards"', { executor: { kind: "noop", guards: [expr("1 == 2")] } }],
  ['the key "fallback"', { reliability: { fallback: { executors: [] } } }],
  ['a value for "actor"', { actor: null }],
  ['the script "run.it"', { executor: { kind: "script", subject: "run.it" } }],
  ['the workflow "cap.verify.generic"', { hop_slot: "verify" }],
  ['the capability "ship"', { executor: { capability: "ship" } }],
  [
    "inside a program's argument",
    { executor: { kind: "cli", command: ["sh", "-c", "echo {{ $.arguments.x }}"] } },
  ],
  ['a cli connection named "sh"', { executor: { kind: "cli", connection: "sh" } }],
  ['the output operator "pluck"', { output: { x: { add: [1, { pluck: {} }] } } }],
])("a workflow that needs %s loads with a warning and does not start", async (lack, step) => {
  const flow = await withFlow(oneStep(step));
  expect((await flow.rules.reload()).diagnostics).toMatchObject([{ severity: "warning" }]);
  await expect(flow.start()).rejects.toMatchObject({
    code: "UNSUPPORTED_FEATURE",
    message: expect.stringContaining(lack),
  });
});

test.each([{ type: "strng" }, { $async: true }, { minLength: -1 }])(
  "the schema %j stops every start",
  async (schema) => {
    const flow = await withFlow(oneStep({ inputSchema: schema }));
    expect(await refusal(flow.start())).toBe("INVALID_SCHEMA");
    expect(await refusal(flow.start())).toBe("INVALID_SCHEMA");
  },
);

test("a check and a reload find each bad schema, at its line", async () => {
  const flow = await withFlow(oneStep());
  flow.write({
    "gateway.yaml": `workflows:
  flow:
    initialState: a
    inputSchema: {type: strng}
    blackboard:
      good: {type: string}
      bad: {pattern: "("}
    states:
      a:
        transitions:
          go: {target: a, inputSchema: {required: yes}}
`,
  });
  const { diagnostics } = await flow.check();
  expect(diagnostics).toMatchObject(
    [4, 7, 11].map((line) => ({ code: "INVALID_SCHEMA", file: flow.path("gateway.yaml"), line })),
  );
  expect((await flow.rules.reload()).diagnostics).toEqual(diagnostics);
});

test("the instances that wait for a person are listed with their moves, until they move on", async () => {
  const flow = await withFlow({
    a: { transitions: { ask: { target: "b" } } },
    b: { transitions: { approve: { target: "end", actor: "human" } } },
  });
  const waiting = async () => (await flow.workflows.waiting()).instances;
  const started = await flow.start();
  expect(await waiting()).toEqual([]);
  const asked = await flow.submit(started, "ask");
  expect(await waiting()).toMatchObject([
    { workflow: asked.workflow, links: [{ rel: "approve" }] },
  ]);
  await flow.submit(asked, "approve");
  expect(await waiting()).toEqual([]);
});
