import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { refusal, workspaceWith } from "../edits/workspace.fixture.js";
import { automatic, expr, flowOf, oneStep, rule, sh, withFlow } from "./workflow.fixture.js";

test("inputs are required, get their defaults, and are copied into the context", async () => {
  const workflow = {
    snippet: { inputs: { topic: { type: "number" }, depth: { type: "integer", default: 2 } } },
    inputs: { topic: { type: "string", required: true }, tone: { default: "dry" } },
    initialContext: { tone: "fixed" },
  };
  const flow = await withFlow(oneStep(), { workflow });
  expect(await refusal(flow.start({}))).toBe("INPUT_SCHEMA_VIOLATION");
  const { context } = await flow.start({ topic: "tides", depth: null });
  expect(context).toEqual({ topic: "tides", depth: 2, tone: "fixed" });
});

test("outputs are completed and checked at the end", async () => {
  const outputs = { n: { type: "integer" }, list: { type: "array" }, note: { default: "none" } };
  const flow = await withFlow(oneStep({ output: { n: "$.arguments.n" } }), {
    workflow: { outputs },
  });
  expect(await flow.submit(await flow.start(), "go", { n: 1 })).toMatchObject({
    result: { status: "succeeded" },
    context: { n: 1, list: [], note: "none" },
  });
  const { result } = await flow.submit(await flow.start(), "go");
  expect(result).toMatchObject({ status: "failed", reason: "output_mismatch" });
});

test.each([
  [{ outcome: "success" }, { open: 0 }, { status: "succeeded" }],
  [{ outcome: "success" }, { open: 2 }, { status: "failed", reason: "guard_unmet" }],
  [{ outcome: "success" }, {}, { status: "failed", reason: "guard_unmet" }],
  [{}, { open: 2 }, { status: "succeeded" }],
])("an end with %j and the context %j gives %j", async (marked, input, result) => {
  const outcomes = [{ id: "clean", statement: "Nothing is open.", check: "$.context.open == 0" }];
  const states = { ...automatic(), end: { terminal: true, ...marked } };
  const flow = await withFlow(states, { workflow: { outcomes } });
  expect((await flow.start(input)).result).toMatchObject(result);
});

test("a fallback comes last wherever it is written, and is not taken for a key never written", async () => {
  const transitions = {
    otherwise: { target: "other", actor: "deterministic" },
    pass: { target: "end", actor: "deterministic", guards: [expr("$.context.verdict != 'fail'")] },
  };
  const flow = await withFlow({ a: { transitions }, other: { terminal: true } });
  expect((await flow.start({ verdict: null })).workflow.state).toBe("end");
  expect((await flow.start({ verdict: "fail" })).workflow.state).toBe("other");
  const unset = await flow.start();
  expect([unset.workflow.state, unset.error.code]).toEqual(["a", "GUARD_UNSET_SLOT"]);
  const steered = await flow.submit(unset, "otherwise", {}, { asAgent: true });
  expect(steered.error.code).toBe("GUARD_UNSET_SLOT");
  expect((await flow.submit(unset, "otherwise")).workflow.state).toBe("other");
});

test("beside a person's move nothing fires by itself, and no agent moves in its place", async () => {
  const transitions = { ...automatic().a.transitions, veto: { target: "end", actor: "human" } };
  const flow = await withFlow({ a: { transitions } });
  const view = await flow.start();
  expect(view).toMatchObject({ workflow: { version: 0 }, result: { status: "waiting" } });
  const [{ rel, actor }] = view.links;
  expect(actor).toBe("human");
  expect((await flow.submit(view, rel, {}, { asAgent: true })).error.code).toBe("ACTOR_MISMATCH");
  expect((await flow.submit(view, rel)).result.status).toBe("succeeded");
});

test("a key that is indented too little or too far stops the start, and is shown where it stands", async () => {
  const [guards, executor] = [[expr("1 == 2")], sh("true")];
  const underState = (slip, step) => ({ a: { ...oneStep(step).a, ...slip } });
  const slips = [
    underState({ guards }),
    underState({ executor }),
    underState({ actor: "deterministic" }),
    underState({ actor: "human" }, { actor: "agent" }),
    oneStep({ output: { n: 1, actor: "human" } }),
    oneStep({ output: { executor } }),
    oneStep({ inputSchema: { type: "object", guards } }),
    oneStep({ executor, args: ["--dry-run"] }),
    oneStep({ when: guards[0] }),
    underState({ outputs: { n: { type: "integer" } } }),
    underState({ onEnter: { output: { executor } } }),
    oneStep({ inputSchema: { type: "object" }, required: ["reason"] }),
    oneStep({ inputSchema: { type: "object", output: { n: 1 } } }),
    oneStep({ output: { n: 1, hop_slot: "verify" } }),
    oneStep({ output: { branches: [{ when: guards[0], target: "end" }] } }),
    oneStep({ output: { choices: { field: "id", from: "$.context.all", value: "id" } } }),
    oneStep({ executor: { kind: "workflow", definitionId: "flow", input: { guards } } }),
    oneStep({ executor: { ...executor, args: ["{{ context.title }}"] } }),
    oneStep({ executor: { kind: "workflow", definitionId: "flow", outputs: {} } }),
    oneStep({ executor: { kind: "parallel", branches: [{ kind: "parallel", branches: [] }] } }),
  ];
  const others = Object.fromEntries(slips.map((states, index) => [`slip${index}`, flowOf(states)]));
  const flow = await withFlow(oneStep({ output: { actor: { set: "human" } } }), { others });
  expect((await flow.rules.reload()).diagnostics).toHaveLength(slips.length);
  for (const definitionId of Object.keys(others))
    expect(await refusal(flow.workflows.start({ definitionId }))).toBe("UNSUPPORTED_FEATURE");
  expect((await flow.submit(await flow.start(), "go")).context).toEqual({ actor: "human" });
});

test("an output's text is not filled in, and a check says so", async () => {
  const flow = await withFlow(oneStep({ output: { where: "in {{ $.run.repo_root }}" } }));
  expect((await flow.rules.reload()).diagnostics).toMatchObject([{ code: "unfilled_text" }]);
});

test("a part of a value that was never written is null, but does not pass for another value", async () => {
  const codeOf = async (text) => {
    const workflow = { initialContext: { review: {} } };
    const flow = await withFlow(oneStep({ guards: [expr(text)] }), { workflow });
    return (await flow.submit(await flow.start(), "go")).error?.code;
  };
  expect(await codeOf("$.context.review.verdict != 'fail'")).toBe("GUARD_UNSET_SLOT");
  expect(await codeOf("$.context.review.verdict != null")).toBe("GUARD_REJECTED");
  expect(await codeOf("$.context.review.verdict == null")).toBeUndefined();
});

test("a state whose actor is human leaves its transitions to a person", async () => {
  const flow = await withFlow({ a: { ...oneStep().a, actor: "human" } });
  expect((await flow.rules.reload()).diagnostics).toMatchObject([{ code: "state_actor" }]);
  const view = await flow.start();
  expect((await flow.submit(view, "go", {}, { asAgent: true })).error.code).toBe("ACTOR_MISMATCH");
  expect((await flow.submit(view, "go")).result.status).toBe("succeeded");
});

test("a state with no way on, moves that are never offered and a misspelt `required` are warnings", async () => {
  const states = { a: { outcome: "failure" }, end: { ...oneStep().a, terminal: true } };
  const flow = await withFlow(states, { workflow: { inputs: { topic: { requried: true } } } });
  const { diagnostics } = await flow.rules.reload();
  expect(diagnostics.map(({ code }) => code)).toEqual(["dead_end", "dead_end", "unknown_key"]);
});

test("the first context may take from the input, and an output's key may be written as a path", async () => {
  const initialContext = {
    id: "$.workflow.input.ticket.id",
    top: "$.run.repo_root",
    price: "$.50",
  };
  const flow = await withFlow(
    automatic({ output: { "$.context.next": { add: ["$.context.id", 1] } } }),
    {
      workflow: { initialContext },
    },
  );
  const ticket = { id: 7 };
  expect((await flow.start({ ticket })).context).toEqual({
    ticket,
    id: 7,
    top: flow.root,
    price: "$.50",
    next: 8,
  });
});

test("a key that describes is silent, and any other that is not read is a warning", async () => {
  const state = { ...oneStep({ actor: "human" }).a, actor: "human", affinity: "x", tools: [] };
  const workflow = { tags: ["a"], lifecycle: "stable", pools: [] };
  const flow = await withFlow({ a: state }, { workflow, top: "audit: {sink: file}" });
  const { diagnostics } = await flow.rules.reload();
  expect(diagnostics.map(({ msg }) => msg.split(" ")[0])).toEqual([
    '"tools"',
    '"pools"',
    '"audit"',
  ]);
  expect((await flow.start()).result.status).toBe("waiting");
});

test("a person is shown what a transition presents, and must take one of its choices", async () => {
  const from = "$.context.sites";
  const flow = await withFlow(
    oneStep({
      actor: "human",
      presents: [`${from}[*].about.name`],
      choices: { field: "site", from, value: "id", title: "about.name" },
      output: { site: { pick: { from, by: "id", eq: "$.arguments.site" } } },
    }),
  );
  const sites = [{ id: 1, about: { name: "North" } }, { id: 2 }];
  const view = await flow.start({ sites });
  expect(view.links[0]).toMatchObject({
    presents: { "$.context.sites[*].about.name": ["North", null] },
    choices: {
      field: "site",
      options: [
        { value: 1, title: "North" },
        { value: 2, title: "2" },
      ],
    },
  });
  expect((await flow.submit(view, "go", { site: "1" })).error.code).toBe("CHOICE_MISMATCH");
  expect((await flow.submit(view, "go", {}, { choice: "1" })).context.site).toEqual(sites[0]);
});

test("onEnter runs at each entry, and no move is on offer until it has", async () => {
  const onEnter = { executor: sh("test -e ready"), output: { n: { add: ["$.context.n", 1] } } };
  const flow = await withFlow({ a: { ...oneStep({ target: "a" }).a, onEnter } });
  const halted = await flow.start();
  expect(halted.links.map(({ rel }) => rel)).toEqual(["onEnter"]);
  expect((await flow.submit(halted, "go")).error.code).toBe("INVALID_TRANSITION");
  flow.write({ ready: "" });
  const entered = await flow.submit(halted, "onEnter");
  expect([entered.context.n, entered.workflow.version]).toEqual([1, 0]);
  expect((await flow.submit(entered, "go")).context.n).toBe(2);
});

test("evidence counts only when its executor has succeeded", async () => {
  const transitions = {
    test: {
      target: "a",
      executor: { ...sh('exit "$0"', "$.arguments.code"), evidence: { kind: "run" } },
    },
    ship: { target: "end", guards: [{ kind: "evidence", requires: [{ kind: "run", count: 2 }] }] },
  };
  const flow = await withFlow({ a: { transitions } });
  let view = await flow.start();
  for (const code of [0, 1]) view = await flow.submit(view, "test", { code });
  expect((await flow.submit(view, "ship")).error.message).toContain("run (1 of 2)");
  view = await flow.submit(view, "test", { code: 0 });
  expect((await flow.submit(view, "ship")).result.status).toBe("succeeded");
});

test.each([
  [{ onTimeout: { target: "late" } }, { workflow: { state: "late" } }],
  [{}, { result: { status: "failed", reason: "timed_out" } }],
])("an old instance with %j drops the submission", async (more, expected) => {
  const states = { ...oneStep({ executor: sh("touch ran") }), late: { terminal: true } };
  const flow = await withFlow(states, { workflow: { timeoutMs: 400, ...more } });
  const view = await flow.start();
  const due = Date.now() + 400;
  await expect.poll(() => Date.now() > due).toBe(true);
  const late = await flow.submit(view, "go");
  expect(late).toMatchObject({ ...expected, error: { code: "WORKFLOW_TIMED_OUT" } });
  expect(flow.has("ran")).toBe(false);
});

test("a capability's guards stack, whether a transition or the proxy uses it", async () => {
  const capabilities = {
    raw: {
      description: "Publish a parcel.",
      executor: sh('echo "$0"', "$.arguments.n"),
      guards: [{ kind: "guidance_acknowledged", subject: "review.notes" }],
    },
    small: { wraps: "raw", guards: [expr("$.arguments.n < 5")] },
  };
  const top = [
    `skills:\n${rule("review.notes", "Look.")}`,
    `capabilities: ${JSON.stringify(capabilities)}`,
    "proxy: {expose: [{capability: small, as: go}]}",
  ].join("\n");
  const step = { executor: { capability: "small" }, output: { result: "$.output" } };
  const flow = await withFlow(oneStep(step), { top });
  const { items } = await flow.rules.search("parcel", { kind: "capability" });
  expect(items.map(({ item }) => item.id)).toEqual(["raw"]);

  for (const definitionId of ["flow", "proxy_default"]) {
    const view = await flow.workflows.start({ definitionId });
    expect((await flow.submit(view, "go", { n: 1 })).error.message).toContain("review.notes");
    await flow.workflows.read({ workflowId: view.workflow.id, subject: "review.notes" });
    expect((await flow.submit(view, "go", { n: 9 })).error.message).toContain("< 5");
    expect((await flow.submit(view, "go", { n: 1 })).context.result.stdout).toBe("1\n");
  }
});

test("a capability's guards that are indented under its schema stop the start", async () => {
  const inputSchema = { type: "object", guards: [expr("1 == 2")] };
  const top = `capabilities: ${JSON.stringify({ publish: { executor: sh("true"), inputSchema } })}`;
  const flow = await withFlow(oneStep({ executor: { capability: "publish" } }), { top });
  expect(await refusal(flow.start())).toBe("UNSUPPORTED_FEATURE");
});

test("capabilities that wrap each other stop the start", async () => {
  const top = "capabilities: {one: {wraps: two}, two: {wraps: one}}";
  const flow = await withFlow(oneStep({ executor: { capability: "one" } }), { top });
  expect(await refusal(flow.start())).toBe("UNSUPPORTED_FEATURE");
});

test("a reload keeps the rules while the file is empty or gone", async () => {
  const flow = await withFlow(oneStep());
  await flow.rules.reload();
  flow.write({ "gateway.yaml": "" });
  expect(await refusal(flow.rules.reload())).toBe("invalid_config");
  rmSync(flow.path("gateway.yaml"));
  expect(await refusal(flow.rules.reload())).toBe("invalid_config");
  expect((await flow.start()).result.status).toBe("running");
  flow.write({ "gateway.yaml": "{}" });
  expect((await flow.rules.reload()).workflows).toBe(0);
});

test("a gateway.yml is an error if it is meant for us", async () => {
  const ours = await workspaceWith({ "gateway.yml": `skills:\n${rule("review.notes", "Look.")}` });
  await expect(ours.rules.reload()).rejects.toThrow("Rename it to gateway.yaml");
  const other = await workspaceWith({ "gateway.yml": "routes: []" });
  expect((await other.rules.reload()).diagnostics).toEqual([]);
});

test("a diagram shows every way, and keeps names as text", async () => {
  const step = { actor: "human", branches: [{ when: expr("$.context.n > 1"), target: 'x"; %%' }] };
  const flow = await withFlow({
    ...oneStep(step),
    'x"; %%': { terminal: true, outcome: "failure" },
  });
  expect((await flow.workflows.diagram("flow")).mermaid.split("\n  ")).toEqual([
    "stateDiagram-v2",
    'state "end" as s0',
    'state "a" as s1',
    'state "x#34;#59; #37;#37; (failure)" as s2',
    "[*] --> s1",
    "s0 --> [*]",
    "s1 --> s2: go (human) when n #62; 1",
    "s1 --> s0: go (human)",
    "s2 --> [*]",
  ]);
});

test("a diagram gives a state with no name a label", async () => {
  const flow = await withFlow({ ...oneStep({ target: "" }), "": { terminal: true } });
  expect((await flow.workflows.diagram("flow")).mermaid).toContain('state "#160;" as s');
});
