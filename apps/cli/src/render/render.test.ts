import { expect, test } from "vitest";
import { paint } from "../terminal/terminal.js";
import { lines, paragraphs } from "../terminal/text.js";
import { renderListing } from "./listing.js";
import { renderProgress } from "./progress.js";
import { renderPrime, renderPrompt } from "./prompt.js";
import { renderStatus } from "./status.js";
import { renderThread, renderThreads } from "./threads.js";
import { renderTranscriptLine } from "./transcript.js";
import { ago, NOW, operation, thread, transcript, under } from "./views.fixture.js";

const matches = (name, ...texts) =>
  expect(`${paint(paragraphs(texts))}\n`).toMatchFileSnapshot(`snapshots/${name}.txt`);

const busy = operation([
  thread(1, "lead", { kind: "waiting", on: ["t_2", "t_4"] }),
  thread(2, "coder", { kind: "working" }, under(1, "lead", "Fix splitBill.")),
  thread(3, "scout", { kind: "done" }, under(2, "coder", "Who calls it?")),
  thread(4, "writer", { kind: "queued", for: "a_slot" }, under(1, "lead", "Update the manual.")),
]);

test("status shows who works, waits or is stuck, and what to type", async () => {
  const cause = { code: "key_refused", msg: "The key was refused." };
  const operations = [
    busy,
    operation([thread(5, "coder", { kind: "needs_decision", question: "Which\ndatabase?" })]),
    operation([thread(6, "coder", { kind: "interrupted", cause })], { interrupted: true, cause }),
    operation([thread(7, "coder", { kind: "queued", for: "credentials" })]),
  ];
  await matches(
    "status",
    renderStatus({ host: { pid: 4242 }, operations }, NOW),
    renderStatus({ host: null, operations: [] }, NOW),
  );
});

test("progress announces each step and each change once", async () => {
  const first = renderProgress({ operation: busy, lines: transcript }, new Map());
  await matches("progress", first.text);
  expect(paint(renderProgress({ operation: busy, lines: [] }, first.seen).text)).toBe("");
});

test("threads are a table, and a thread's messages are set in", async () => {
  const messages = [
    { from: "lead", kind: "request", body: "Fix splitBill.\r\n\r\n- soon\r\n", at: ago(60) },
    { from: "coder", kind: "escalation", body: "No answer.", at: ago(5), substituted: true },
  ];
  await matches(
    "threads",
    renderThreads(busy.threads, NOW),
    renderThread({ ...busy.threads[1], refs: { issue: "42" }, messages }),
  );
});

test("a transcript shows every entry in full", async () => {
  await matches("transcript", lines(transcript.map(renderTranscriptLine)));
});

test("the listing says where an entry comes from, or that there is nobody", async () => {
  const declarations = { path: "/app/.nxs-personas", user_path: "/personas", shadowed: ["coder"] };
  const personas = [
    { handle: "coder", job_title: "Coder", job_description: "Implements an order.", direct: true },
    { handle: "scout", job_title: null, job_description: null, direct: false, origin: "user" },
  ];
  const channels = [{ name: "review", members: ["coder", "scout"], description: "Judges a diff." }];
  await matches(
    "listing",
    renderListing({ personas, channels, declarations }),
    renderListing({ personas: [], channels: [], declarations }),
  );
});

test("the prime block ends with the problems, and a prompt with its layers' sizes", async () => {
  const place = { file: "coder/SKILL.md", line: 1, column: 1 };
  const problem = { severity: "warning", code: "no_tools", msg: "No tools.", remedy: "Name some." };
  const layers = [
    { name: "prime", bytes: 8 },
    { name: "role", bytes: 18 },
  ];
  const text = "# Troupe\n\nYou are the coder.";
  await matches(
    "prompt",
    renderPrime({ text: "# Troupe\n", diagnostics: [{ ...place, ...problem }] }),
    renderPrompt({ handle: "coder", model: "a-model", tools: ["Read"], layers, text }),
  );
});
