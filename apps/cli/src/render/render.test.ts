import { expect, test } from "vitest";
import { paint } from "../terminal/terminal.js";
import { lines, paragraphs } from "../terminal/text.js";
import { renderPrime, renderPrompt } from "./declarations.js";
import { renderListing } from "./listing.js";
import { renderProgress } from "./progress.js";
import { renderWithdrawn } from "./receipt.js";
import { renderStatus } from "./status.js";
import { renderHits, renderThread, renderThreads } from "./threads.js";
import { renderTranscriptLine } from "./transcript.js";
import { ago, NOW, operation, resumable, thread, transcript, under } from "./views.fixture.js";

const matches = (name, ...texts) =>
  expect(`${paint(paragraphs(texts))}\n`).toMatchFileSnapshot(`snapshots/${name}.txt`);

const busy = operation([
  thread(1, "lead", { kind: "waiting", on: ["t_2", "t_4"] }),
  thread(2, "coder", { kind: "working" }, under(1, "lead", "Fix splitBill.")),
  thread(3, "scout", { kind: "done" }, under(2, "coder", "Who calls it?")),
  thread(4, "writer", { kind: "queued", for: "a_slot" }, under(1, "lead", "Update the manual.")),
]);

test("status offers to free the working copy only if its holder can be withdrawn", () => {
  const asking = thread(5, "coder", { kind: "needs_decision", question: "Which?" });
  const shown = (actions) => {
    const operations = [operation([asking], { holds_working_tree: true, actions })];
    return paint(renderStatus({ host: null, operations }, NOW));
  };
  expect(shown([{ kind: "withdraw" }])).toContain("nxc withdraw");
  expect(shown([])).not.toContain("nxc withdraw");
});

test("status shows who works, waits or is stuck, and what to type", async () => {
  const cause = { code: "key_refused", msg: "The key was refused." };
  const operations = [
    busy,
    operation([thread(5, "coder", { kind: "needs_decision", question: "Which\ndatabase?" })]),
    operation([thread(6, "coder", { kind: "interrupted", cause })], {
      interrupted: true,
      cause,
      ...resumable("a_fix"),
    }),
    operation(
      [thread(7, "coder", { kind: "queued", for: "credentials" })],
      resumable("credentials"),
    ),
  ];
  await matches(
    "status",
    renderStatus({ host: { pid: 4242 }, operations }, NOW),
    renderStatus({ host: null, operations: [] }, NOW),
  );
});

const member = (step, pass, more) => ({ parent: "t_1", depth: 1, round: 1, step, pass, ...more });
const channel = { target: "channel", session: null };

test("status shows a round's steps, the line for the working copy and the ways to decide", async () => {
  const verdict = { kind: "needs_decision", question: "judge: Still wrong.", acceptable: true };
  const actions = [{ kind: "reply", new_round: true }, { kind: "accept" }];
  const stopped = operation(
    [
      thread(1, "coding", verdict, { ...channel, actions }),
      thread(2, "planner", { kind: "done" }, member("plan", 1, { state: "stale" })),
      thread(3, "coder", { kind: "done" }, member("build", 2)),
      thread(4, "judge", { kind: "done" }, member("check", 2, { needs_rework: true })),
    ],
    { holds_working_tree: true },
  );
  const inLine = { kind: "queued", for: "the_working_copy" };
  const queued = operation([thread(5, "coding", inLine, channel)], {
    working_tree_queue: { holder: "t_1", place: 1 },
  });
  const sharing = operation([
    thread(1, "pair", { kind: "waiting", on: ["t_2", "t_3"] }, channel),
    thread(2, "coder", { kind: "working" }, member(null, null, { round: 2 })),
    thread(3, "writer", { ...inLine, behind: "t_2" }, member(null, null, { round: 2 })),
  ]);
  await matches(
    "rounds",
    renderStatus({ host: null, operations: [stopped, queued, sharing] }, NOW),
    renderProgress({ operation: queued, lines: [] }, new Map()).text,
  );
});

test("search hits and a withdrawal's receipt keep other people's text on its own lines", async () => {
  const hit = { thread_id: "t_2", from: "coder", kind: "answer", at: ago(5), excerpt: "A\nfix…" };
  const withdrawn = { thread_id: "t_1", sessions: ["s_1"], uncommitted: ["src/a.js", "b\nc"] };
  await matches(
    "receipts",
    renderHits({ hits: [hit], total: 1 }, NOW),
    renderHits({ hits: [hit], total: 1200 }, NOW),
    renderHits({ hits: [], total: 0 }, NOW),
    renderWithdrawn(withdrawn),
    renderWithdrawn({ ...withdrawn, sessions: [], uncommitted: [] }),
  );
});

test("progress announces each step and each change once", async () => {
  const first = renderProgress({ operation: busy, lines: transcript }, new Map());
  await matches("progress", first.text);
  expect(paint(renderProgress({ operation: busy, lines: [] }, first.seen).text)).toBe("");
});

test("progress after a reply does not repeat the round before it", () => {
  const reopened = operation([
    thread(1, "review", { kind: "waiting", on: ["t_3"] }, { since: ago(10) }),
    thread(2, "coder", { kind: "done" }, { ...under(1, "review", "Do it."), since: ago(20) }),
    thread(3, "scout", { kind: "done" }, { ...under(1, "review", "Again."), since: ago(5) }),
  ]);
  const text = paint(renderProgress({ operation: reopened, lines: [] }, new Map()).text);
  expect(text).toContain("scout: answered");
  expect(text).not.toContain("coder");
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
  const declarations = {
    path: "/app/.nxs-personas",
    user_path: "/personas",
    shadowed: ["coder"],
    unusable: ["launch"],
  };
  const personas = [
    { handle: "coder", job_title: "Coder", job_description: "Implements an order.", direct: true },
    { handle: "scout", job_title: null, job_description: null, direct: false, origin: "user" },
  ];
  const channels = [
    { name: "review", members: ["coder", "scout"], description: "Judges a diff.", steps: [] },
    { name: "ship", members: [], steps: [{ run: "make\nmake test\n" }, { land: "merge" }] },
  ];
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
