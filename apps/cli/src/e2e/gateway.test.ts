import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { DIST, startProject } from "./project.fixture.js";

const config = (body) => `
skills:
  review.release.notes: {verb: review, lifecycle: stable, body: ${body}}
connections:
  sh: {kind: cli, command: sh}
workflows:
  release:
    description: Review and approve a release.
    initialState: reviewing
    states:
      reviewing:
        transitions:
          review:
            target: approving
            guards: [{kind: guidance_acknowledged, subject: review.release.notes}]
      approving:
        transitions:
          approve: {target: done, actor: human}
      done: {terminal: true}
  upload:
    initialState: ready
    states:
      ready:
        transitions:
          go:
            target: done
            executor:
              kind: cli
              connection: sh
              args: [-c, 'sleep 0.2; echo "$$ key=$ANTHROPIC_API_KEY" >> runs; test -e fast || sleep 60']
      done: {terminal: true}
`;

async function connect({ root, environment }) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(DIST, "nxs.js"), "gateway", "serve"],
    cwd: root,
    env: environment,
    stderr: "pipe",
  });
  let log = "";
  transport.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  const tool = (name) => async (args) => {
    const { content, structuredContent, isError } = await client.callTool({
      name,
      arguments: args,
    });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(isError === true).toBe("error" in structuredContent);
    return structuredContent;
  };
  return {
    client,
    query: tool("praxec_query"),
    command: tool("praxec_command"),
    signal: (name) => process.kill(transport.pid, name),
    logged: (text) => expect.poll(() => log).toContain(text),
  };
}

test("an instance is held until its rule is read, and outlasts a reload and the server", async () => {
  const project = await startProject({ files: { "gateway.yaml": config("Old text.") } });
  const { client, query, command, signal, logged } = await connect(project);
  const subject = "review.release.notes";
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["praxec_query", "praxec_command"]);
  expect((await query({})).workflows).toContainEqual({
    definitionId: "release",
    description: "Review and approve a release.",
  });
  expect((await query({ query: "notes", kind: "skill" })).items[0].item.id).toBe(subject);
  expect((await query({ query: "notes", subject })).error.code).toBe("AMBIGUOUS_INTENT");
  expect((await command({ definitionId: 1 })).error.code).toBe("INPUT_SCHEMA_VIOLATION");

  const { workflow, links } = await command({ definitionId: "release", input: {} });
  expect(links[0].method).toBe("praxec_command");
  const dotted = await client.callTool({
    name: "praxec.query",
    arguments: { workflowId: workflow.id },
  });
  expect(dotted.structuredContent.links).toEqual(
    links.map((link) => ({ ...link, method: "praxec.command" })),
  );
  const reading = { subject, workflowId: workflow.id };
  expect(await command(links[0].args)).toMatchObject({
    error: { code: "GUARD_REJECTED", message: expect.stringContaining(JSON.stringify(reading)) },
    links,
  });

  project.write({ "gateway.yaml": config("New text.") });
  signal("SIGHUP");
  await logged("config.reloaded");
  project.write({ "gateway.yaml": "skills: [" });
  signal("SIGHUP");
  await logged("config.reload_failed");
  expect((await query({ subject })).body).toBe("New text.");
  const frozen = await query(reading);
  expect(frozen.body).toBe("Old text.");
  await client.close();

  project.write({ "gateway.yaml": "version: '1'" });
  const next = await connect(project);
  const approving = await next.command(links[0].args);
  expect((await next.command(approving.links[0].args)).error.code).toBe("ACTOR_MISMATCH");
  const done = await project.json("nxs", ["workflow", "submit", workflow.id, "approve"]);
  expect(done.result.status).toBe("succeeded");

  const { stdout } = await project.run("nxs", ["audit", workflow.id]);
  const steady = stdout
    .replace(/^\d\S+ {2}/gm, "")
    .replaceAll(workflow.id, "ID")
    .replace(/file=\S+/, "file=FILE");
  await expect(steady).toMatchFileSnapshot("snapshots/audit.txt");
});

test.each(["SIGKILL", "SIGTERM"])(
  "a command that %s cut off is ended and reported, and runs again only when asked",
  async (signal) => {
    // Only outside the sandbox can a program outlive the gateway, and know its own id.
    const files = { "gateway.yaml": config("Text."), "nxs.yaml": "sandbox: off" };
    const project = await startProject({ files });
    const first = await connect(project);
    const { args } = (await first.command({ definitionId: "upload" })).links[0];
    const lost = first.command(args).catch(() => {});
    const closed = new Promise((resolve) => {
      first.client.onclose = resolve;
    });
    await expect
      .poll(() => existsSync(join(project.root, "runs")) && project.read("runs"))
      .toBeTruthy();
    first.signal(signal);
    await Promise.all([lost, closed]);

    const { command } = await connect(project);
    project.write({ fast: "" });
    expect((await command(args)).error.code).toBe("EXECUTOR_INTERRUPTED");
    expect(project.read("runs")).toMatch(/^\d+ key=\n$/);
    const shell = Number.parseInt(project.read("runs"), 10);
    await expect.poll(() => isAlive(shell)).toBe(false);
    expect((await command(args)).result.status).toBe("succeeded");
  },
);

const PACK = {
  "gateway.yaml": "repos: [{path: pack}]",
  "pack/praxec.repo.yaml": "namespace: shop\nlayout: {scripts: bin}",
  "pack/bin/all.yaml": `
scripts:
  verify.shelf:
    verb: verify
    lifecycle: stable
    body: |
      test -d "$1" && echo '{"status": "pass", "summary": "", "criteria": [], "provenance": {}}'
`,
  "pack/capabilities/all.yaml": `
workflows:
  cap.quote:
    snippet: {inputs: {supplier: {type: string, required: true}}, outputs: {price: {type: number}}}
    initialState: asking
    states:
      asking: {transitions: {quote: {target: done, output: {price: $.arguments.price}}}}
      done: {terminal: true}
  cap.choose:
    snippet: {inputs: {quotes: {type: array, required: true}}, outputs: {chosen: {type: object}}}
    initialState: choosing
    states:
      choosing:
        transitions:
          pick:
            target: done
            actor: human
            presents: ["$.context.quotes[*].price"]
            choices: {field: price, from: $.context.quotes, value: price, title: supplier}
            output: {chosen: {pick: {from: $.context.quotes, by: price, eq: $.arguments.price}}}
      done: {terminal: true}
  cap.verify.generic:
    initialState: ready
    states:
      ready:
        onEnter:
          executor: {kind: script, subject: verify.shelf, args: [$.workflow.input.cwd]}
          output: {verify: $.output.json}
        terminal: true
`,
  "pack/flows/restock.yaml": `
workflows:
  flow.restock:
    inputs: {suppliers: {type: array, default: [north, south]}}
    outcomes: [{id: stocked, check: "$.context.verify.status == 'pass'"}]
    initialState: asking
    states:
      asking:
        transitions:
          ask:
            target: choosing
            actor: deterministic
            executor:
              kind: parallel
              branches:
                for_each: $.context.suppliers
                do: {kind: workflow, definitionId: cap.quote, input: {supplier: $.branch.value}}
            output: {quotes: "$.output.branches[*].output"}
      choosing:
        transitions:
          choose:
            target: verifying
            actor: deterministic
            executor:
              kind: workflow
              definitionId: cap.choose
              use: {inputs: {quotes: $.context.quotes}, outputs: {$.context.order: chosen}}
      verifying: {transitions: {verify: {target: done, actor: deterministic, hop_slot: verify}}}
      done: {terminal: true, outcome: success}
`,
};

test("a pack's flow is driven to its end through its children, across a kill and a person's choice", async () => {
  const project = await startProject({ files: PACK });
  const first = await connect(project);
  const { workflow, children } = await first.command({ definitionId: "shop/flow.restock" });
  expect(children[0].links[0].method).toBe("praxec_command");
  await first.command({ ...children[0].links[0].args, arguments: { price: 12 } });
  first.signal("SIGKILL");

  const { command, query } = await connect(project);
  await command({ ...children[1].links[0].args, arguments: { price: 9 } });
  const look = () => query({ workflowId: workflow.id });
  const { args } = (await look()).children[0].links[0];
  expect((await command(args)).error.code).toBe("ACTOR_MISMATCH");

  const { stdout } = await project.run("nxs", ["workflow", "get", workflow.id]);
  await expect(stdout.replace(/wf_\w+/g, "ID")).toMatchFileSnapshot("snapshots/workflow.txt");
  await project.json("nxs", ["workflow", "submit", args.workflowId, "pick", "--choice", "9"]);
  expect(await look()).toMatchObject({
    result: { status: "succeeded" },
    context: { order: { supplier: "south", price: 9 } },
  });
});

const KITCHEN = {
  "gateway.yaml": `
repos: [{path: pack}]
connections: {orders: {kind: mcp, command: node, args: [orders.mjs]}}`,
  "orders.mjs": `
import { createInterface } from "node:readline";
const queue = ["soup", "pie"];
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const orders = method === "tools/call" ? queue.splice(0, 1).map((dish) => ({ dish })) : [];
  const result = method === "initialize"
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "orders", version: "1" } }
    : { tools: [], content: [], structuredContent: { orders, empty: orders.length === 0 } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}`,
  "stove/.keep": "",
  "pack/praxec.repo.yaml": "namespace: inn",
  "pack/scripts/all.yaml": `
scripts:
  test.taste:
    verb: test
    lifecycle: stable
    body: |
      echo "$1" >> tasted
      if [ "$1" -lt 2 ]; then echo '{"verdict": "bland"}'; exit 1; fi
      echo '{"verdict": "good"}'
`,
  "pack/capabilities/all.yaml": `
workflows:
  cap.next-order:
    snippet: {outputs: {empty: {type: boolean}, order: {type: [object, "null"]}}}
    initialState: ready
    states:
      ready:
        transitions:
          take:
            target: done
            actor: deterministic
            executor: {kind: mcp, connection: orders, tool: take}
            output: {empty: $.output.empty, order: $.output.orders.0}
      done: {terminal: true}
  cap.cook:
    snippet: {inputs: {recipe: {type: string, required: true}}, outputs: {tries: {type: integer}}}
    initialState: seasoning
    states:
      seasoning:
        transitions:
          season: {target: tasting, output: {salt: $.arguments.salt, tries: {add: [$.context.tries, 1]}}}
      tasting:
        transitions:
          taste:
            target: judging
            actor: deterministic
            executor: {kind: script, subject: test.taste, args: [$.context.salt], treatNonZeroAsFailure: false}
            output: {verdict: $.output.json.verdict}
      judging:
        transitions:
          again: {target: seasoning, actor: deterministic}
          serve: {target: done, actor: deterministic, guards: [{kind: expr, expr: "$.context.verdict == 'good'"}]}
      done: {terminal: true}
`,
  "pack/flows/dinner.yaml": `
workflows:
  flow.dinner:
    initialContext: {log: ""}
    outcomes: [{id: all_served, check: "$.context.empty == true"}]
    initialState: taking
    states:
      taking:
        transitions:
          take:
            target: cooking
            actor: deterministic
            executor:
              kind: workflow
              definitionId: inn/cap.next-order
              use: {outputs: {$.context.empty: empty, $.context.order: order}}
      cooking:
        transitions:
          close: {target: done, actor: deterministic}
          cook:
            target: taking
            actor: deterministic
            guards: [{kind: expr, expr: "$.context.empty == false"}]
            executor:
              kind: workflow
              definitionId: cap.cook
              repoRoot: stove
              use: {inputs: {recipe: $.context.order}, outputs: {$.context.tries: tries}}
            output: {log: {concat: [$.context.log, $.context.order.dish, " in ", $.output.tries, ". "]}}
      done: {terminal: true, outcome: success}
`,
};

test("a pack's flow works through a server's queue, and each child repeats until its script is content", async () => {
  const project = await startProject({ files: KITCHEN });
  const { command, query } = await connect(project);
  let view = await command({ definitionId: "inn/flow.dinner" });
  for (const salt of [1, 2, 3]) {
    await command({ ...view.children[0].links[0].args, arguments: { salt } });
    view = await query({ workflowId: view.workflow.id });
  }
  expect(view).toMatchObject({
    result: { status: "succeeded" },
    context: { log: "soup in 2. pie in 1. " },
  });
  expect(project.read("stove/tasted")).toBe("1\n2\n3\n");
});

function isAlive(pid) {
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}
