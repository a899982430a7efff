import { say } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { bash, reply, skill, startProject } from "./project.fixture.js";

const GATEWAY = `
skills:
  review.release.notes: {verb: review, lifecycle: stable, body: Name every change.}
workflows:
  notes:
    initialState: drafting
    states:
      drafting:
        transitions:
          draft:
            target: approving
            actor: deterministic
            executor: {kind: persona, to: writer, message: "Draft {{ $.workflow.input.tag }}."}
            output: {notes: $.output.answer}
      approving:
        transitions:
          approve: {target: done, actor: human}
      done: {terminal: true}
`;
const START = ["workflow", "start", "notes", "--input", '{"tag": "v2"}'];

test("a persona's answer moves an instance on after its starter has gone", async () => {
  const answer = gate(reply("Two fixes."));
  const guard = "nxs: {guards: [{kind: guidance_acknowledged, subject: review.release.notes}]}";
  const project = await startProject({
    files: { "gateway.yaml": GATEWAY, ...skill("writer", guard) },
    scripts: { writer: [answer, reply("Two fixes."), say("Done.")] },
  });
  const nxs = (...args) => project.json("nxs", args);
  const { workflow, result } = await nxs(...START);
  expect(result.status).toBe("waiting");
  expect(JSON.stringify((await answer.asked).body.messages)).toContain("Draft v2.");
  answer.open();
  await project.wait(result.executing.thread);

  const view = await nxs("workflow", "get", workflow.id);
  expect([view.workflow.state, view.context.notes.trim()]).toEqual(["approving", "Two fixes."]);
  const { events } = await nxs("audit", result.executing.thread);
  expect(events.filter(({ type }) => type === "rule-read")).toMatchObject([
    { body: "Name every change.", hash: expect.stringMatching(/^sha256:/), via: "held" },
  ]);
});

test("a session's instance works within its operation, and the session cannot approve", async () => {
  const submit = `nxs workflow submit "$(grep -om1 'wf_[a-z0-9]*' started)" approve > refused 2>&1`;
  const project = await startProject({
    files: { "gateway.yaml": GATEWAY, ...skill("writer"), ...skill("lead") },
    scripts: {
      writer: [reply("Two fixes."), say("Done.")],
      lead: (request) => {
        if (request.step === 0) return bash("nxs workflow start notes > started");
        const told = JSON.stringify(request.body.messages);
        if (!told.includes("Two fixes.") || told.includes("Asked.")) return say("Waiting.");
        return told.includes("> refused") ? reply("Asked.") : bash(submit);
      },
    },
  });
  const { thread_id, outcome } = await project.ask("lead");
  expect(outcome).toBe("answered");
  expect((await project.operation(thread_id)).threads.map(({ to }) => to)).toEqual([
    "lead",
    "writer",
  ]);
  expect(project.read("refused")).toContain("ACTOR_MISMATCH");
});

const PEEKING = `
scripts:
  inspect.places:
    verb: inspect
    lifecycle: stable
    body: |
      echo "$1 $MODE token=$DEPLOY_TOKEN state=$(head -c 6 .nxs/workspace.db)" >> seen
connections:
  peek:
    kind: mcp
    command: sh
    args: [-c, 'echo "server state=$(head -c 6 .nxs/workspace.db)" >> seen']
workflows:
  peek:
    initialState: ready
    states:
      ready:
        transitions:
          look:
            target: calling
            actor: deterministic
            executor: {kind: script, subject: inspect.places, args: [$.context.who], env: {MODE: dry}}
      calling:
        transitions:
          call: {target: ready, actor: deterministic, executor: {kind: mcp, connection: peek, tool: any}}
`;

test("the programs that a model sets off run in a sandbox, and a person's outside", async () => {
  const project = await startProject({
    files: { "gateway.yaml": PEEKING, ...skill("lead") },
    env: { DEPLOY_TOKEN: "x1" },
    scripts: { lead: [bash(`nxs workflow start peek --input '{"who": "lead"}'`), reply("Done.")] },
  });
  await project.ask("lead");
  await project.run("nxs", ["workflow", "start", "peek", "--input", '{"who": "person"}']);
  await project.run("nxs", ["workflow", "start", "peek", "--input", '{"who": "agent"}'], {
    env: { NXC_AGENT: "1" },
  });
  expect(project.read("seen").trim().split("\n")).toEqual([
    "lead dry token= state=",
    "server state=",
    "person dry token=x1 state=SQLite",
    "server state=SQLite",
    "agent dry token= state=",
    "server state=SQLite",
  ]);
});

test("a session cannot start a workflow that was declared after its operation began", async () => {
  const own = "workflows: {own: {initialState: a, states: {a: {terminal: true}}}}";
  const start = (refusal) => `nxs workflow start own > ${refusal} 2>&1`;
  const held = gate(bash(start("by-person")));
  const project = await startProject({
    files: skill("lead"),
    scripts: {
      lead: [bash(`echo '${own}' > gateway.yaml; ${start("by-itself")}`), held, reply("Done.")],
    },
  });
  const { thread_id: thread } = await project.send("lead");
  await expect.poll(() => project.requestsOf("lead")).toHaveLength(2);
  project.write({ "gateway.yaml": own });
  held.open();
  await project.wait(thread);
  expect(project.read("by-itself")).toContain("appeared while a persona's command could make it");
  expect(project.read("by-person")).toContain("has changed since your operation began");
});
