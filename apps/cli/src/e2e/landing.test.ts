import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { callTool, say } from "@troupe/testing";
import { expect, test } from "vitest";
import { bash, commission, reply, skill } from "./project.fixture.js";
import {
  BUILD,
  channel,
  coding,
  LAND,
  obeying,
  startRepository,
  TEST,
  TEST_ONLY,
  until,
} from "./repository.fixture.js";

test("a change is built apart, checked, and lands as one commit", async () => {
  const project = await startRepository({ scripts: { coder: coding("echo two >> a.txt") } });
  project.write({ "mine.txt": "not committed" });
  const done = await project.ask("change", "Add a second line");

  const landed = project.git("rev-parse", "main");
  expect(done).toMatchObject({
    result: "succeeded",
    warnings: [{ code: "uncommitted_not_included" }],
    change: { base: "main", worktree: null, landed, files: [{ path: "a.txt", added: 1 }] },
    checks: [{ step: "test", pass: 1, exit_code: 0 }],
  });
  expect(done.change.branch).toMatch(/^troupe\/add-a-second-line-\w+$/);
  expect(project.git("log", "-1", "--format=%B")).toBe(
    `Add a second line\n\nBuilt it.\n\nTroupe-Thread: ${done.thread_id}`,
  );
  expect(project.read("a.txt")).toBe("one\ntwo\n");
  expect(project.git("status", "--porcelain")).toBe("?? mine.txt");
  expect([project.branches(), project.worktrees()]).toEqual([[], []]);
  expect((await project.nxc(["diff", "--thread", done.thread_id])).diff).toContain("+two");
});

test("a red check goes back to the coder with its output, and the log is kept", async () => {
  const project = await startRepository({
    scripts: { coder: coding("touch broken b.txt", "rm broken") },
  });
  const done = await project.ask("change");
  expect(done).toMatchObject({ result: "succeeded", checks: [{ exit_code: 3 }, { exit_code: 0 }] });
  expect(readFileSync(done.checks[0].log, "utf8")).toBe("it is broken\n");
  expect(project.requestsOf("coder")[2].lastText).toMatch(
    /exited with 3: sh test.sh\s+it is broken/,
  );
  expect(project.git("show", "--format=", "--name-only")).toBe("b.txt");
});

test("a check that stays red asks, and lands only if a person accepts that", async () => {
  const project = await startRepository({
    scripts: { coder: coding("touch broken", "true", "true") },
  });
  const asked = await project.ask("change");
  expect(asked).toMatchObject({ outcome: "escalated", result: null });
  expect(project.subjects()).toEqual(["Start"]);

  await project.nxc(["reply", "--thread", asked.thread_id, "--accept", "Known."]);
  expect(await project.wait(asked.thread_id)).toMatchObject({
    result: "accepted",
    reasons: [{ code: "check_failed", step: "test" }],
  });
  expect(project.subjects()).toHaveLength(2);
});

test("a conflict with a person's commit is mended, and markers never land", async () => {
  const project = await startRepository({
    scripts: {
      coder: coding(
        `echo ours > a.txt; ${until("go")}`,
        "cp a.txt $HOME/gates/seen",
        "echo both > a.txt",
      ),
    },
  });
  const { thread_id: thread } = await project.send("change");
  await expect.poll(() => project.isWaiting("go")).toBe(true);
  project.commit({ "a.txt": "theirs\n" });
  project.release("go");

  expect(await project.wait(thread)).toMatchObject({ result: "succeeded" });
  expect(readFileSync(join(project.home, "gates/seen"), "utf8")).toMatch(/^<{7}.*ours.*theirs/s);
  expect(project.requestsOf("coder")[4].lastText).toContain("still hold conflict markers");
  expect(project.read("a.txt")).toBe("both\n");
  expect(project.subjects()).toEqual(["Do it.", "By a person", "Start"]);
});

test("markers that a persona has committed land only by `nxc land`, and the base's own do no harm", async () => {
  const project = await startRepository({
    steps: [BUILD, TEST, "{id: land, land: merge}"],
    files: { "sample.txt": "<<<<<<< a\n" },
    scripts: { coder: obeying },
  });
  expect((await project.ask("change", "Old\n$ echo x >> sample.txt")).result).toBe("succeeded");
  const asked = await project.ask("change", "New\n$ cp sample.txt a.txt");
  expect(asked.outcome).toBe("escalated");
  expect((await project.nxc(["land", "--thread", asked.thread_id])).outcome).toBe("landed");
});

test("two changes that merge cleanly and fail together do not both land", async () => {
  const project = await startRepository({
    steps: [BUILD, TEST, "{id: land, land: merge}"],
    files: { "test.sh": "! [ -e x -a -e y ]" },
    scripts: { coder: obeying },
  });
  const slow = await project.send("change", `Slow\n$ touch y; ${until("go")}`);
  await expect.poll(() => project.isWaiting("go")).toBe(true);
  await project.ask("change", "Quick\n$ touch x");
  project.release("go");

  const stopped = await project.wait(slow.thread_id);
  expect(stopped).toMatchObject({
    outcome: "escalated",
    checks: [{ exit_code: 0 }, { exit_code: 1 }],
  });
  expect(project.subjects()).toEqual(["Quick", "Start"]);
  expect(project.branches()).toEqual([stopped.change.branch]);

  const land = (...flags) => project.nxc(["land", "--thread", slow.thread_id, ...flags]);
  expect((await land()).outcome).toBe("not_landed");
  expect(await project.run("nxc", ["land", "--thread", slow.thread_id])).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(
      /mend it: nxc reply .*\nOr put it right yourself, then: nxc land/,
    ),
  });
  expect((await land("--accept")).outcome).toBe("landed");
  expect(await project.wait(slow.thread_id)).toMatchObject({
    result: "accepted",
    reasons: [{ code: "check_failed", step: "land" }],
  });
});

test("what a check writes while the change lands is not landed", async () => {
  const project = await startRepository({
    files: { "test.sh": "if [ -e mine ]; then echo x > litter; echo x >> a.txt; fi" },
    scripts: { coder: coding(`touch b.txt; ${until("go")}`) },
  });
  const { thread_id: thread } = await project.send("change");
  await expect.poll(() => project.isWaiting("go")).toBe(true);
  project.commit({ mine: "" });
  project.release("go");
  await project.wait(thread);
  expect(project.git("show", "--format=", "--name-only")).toBe("b.txt");
});

test("a person's uncommitted edit stops the landing, and `nxc land` continues it", async () => {
  const project = await startRepository({ scripts: { coder: coding("echo two >> a.txt") } });
  project.write({ "a.txt": "mine\n" });
  const asked = await project.ask("change");
  expect(asked.outcome).toBe("escalated");
  expect(project.read("a.txt")).toBe("mine\n");
  const { stdout } = await project.run("nxc", ["report"]);
  expect(stdout).toContain(`nxc land --thread ${asked.thread_id}`);

  project.git("checkout", "a.txt");
  expect(await project.nxc(["land", "--thread", asked.thread_id])).toMatchObject({
    outcome: "landed",
  });
  expect(await project.wait(asked.thread_id)).toMatchObject({ result: "succeeded" });
  expect(project.read("a.txt")).toBe("one\ntwo\n");
});

test("an `nxc land` that git refuses asks no question, and the report leads to the cause", async () => {
  const project = await startRepository({
    steps: [BUILD, TEST_ONLY],
    scripts: { coder: coding("echo two >> a.txt") },
  });
  const { thread_id: thread } = await project.ask("change");
  project.write({ "a.txt": "mine\n" });
  const { answer } = await project.nxc(["land", "--thread", thread]);
  expect(answer).toMatch(/^Not landed: .*a\.txt.*\n\nThe work is on the branch/s);

  const landing = (await project.nxc(["report"])).failed[0].threads.at(-1);
  expect(landing).toMatchObject({ to: "land", activity: { kind: "done" }, actions: [] });
  const { stdout } = await project.run("nxc", ["report"]);
  expect(stdout).toContain(`nxc threads show ${landing.thread_id}`);
});

test.each([
  ["a persona", ".nxs-personas/coder/SKILL.md"],
  ["an imported folder", "agents/new.md"],
])("a change to %s lands only by `nxc land`", async (_, file) => {
  const project = await startRepository({
    files: { "nxs.yaml": "sandbox: off\nimport: {personas: [agents]}\n", "agents/README.md": "" },
    scripts: { coder: coding(`echo More. >> ${file}`) },
  });
  const { thread_id: thread, outcome } = await project.ask("change");
  expect([outcome, project.subjects()]).toEqual(["escalated", ["Start"]]);
  await project.nxc(["land", "--thread", thread]);
  expect(project.subjects()).toHaveLength(2);
});

test("with no land step the branch waits, to be landed or discarded", async () => {
  const project = await startRepository({ steps: [BUILD, TEST_ONLY], scripts: { coder: obeying } });
  const [kept, dropped, idle] = await Promise.all(
    ["Kept\n$ touch x", "Dropped\n$ touch y", "Idle"].map((it) => project.ask("change", it)),
  );
  expect(project.branches()).toEqual([dropped.change.branch, kept.change.branch]);
  expect(project.worktrees()).toEqual([]);
  project.commit({ later: "" });

  async function twice(verb, { thread_id: thread }) {
    const give = () => project.nxc([verb, "--thread", thread, "--idempotency-key", verb]);
    const first = await give();
    expect(await give()).toEqual(first);
    return first;
  }
  await twice("land", kept);
  expect(project.subjects()).toEqual(["Kept", "By a person", "Start"]);
  expect((await project.operation(kept.thread_id)).checks).toHaveLength(2);
  const { commit } = await twice("discard", dropped);
  expect(project.git("show", "--format=", "--name-only", commit)).toBe("y");
  expect(project.branches()).toEqual([]);
  for (const { thread_id: thread } of [kept, dropped, idle]) {
    expect((await project.nxc(["land", "--thread", thread])).error.code).toBe("no_branch");
  }
});

test("withdrawing keeps the work on its branch", async () => {
  const project = await startRepository({ scripts: { coder: coding(`touch x; ${until("go")}`) } });
  const { thread_id: thread } = await project.send("change");
  await expect.poll(() => project.isWaiting("go")).toBe(true);
  const { branch } = await project.nxc(["withdraw", "--thread", thread]);
  await expect.poll(project.worktrees).toEqual([]);
  expect(project.git("diff", "--name-only", "main", project.branches()[0])).toBe("x");
  expect(branch).toBe(project.branches()[0]);
});

test("a worktree that somebody deleted is made again, and so is one that is reopened", async () => {
  const project = await startRepository({
    files: { ...skill("coder", "nxs: {working_tree: worktree}") },
    scripts: {
      coder: [bash("touch x"), reply("Which?", "--escalate"), ...coding("cp x y", "cp y z")],
    },
  });
  const { thread_id: thread } = await project.ask("coder");
  const change = async () => (await project.operation(thread)).change;
  await expect.poll(change).toMatchObject({ files: [{ path: "x" }] });
  rmSync((await change()).worktree, { recursive: true });
  for (const words of ["That one.", "And more."]) {
    await project.nxc(["reply", "--thread", thread, words]);
    await project.wait(thread);
  }
  expect(project.git("diff", "--name-only", "main", project.branches()[0])).toBe("x\ny\nz");
});

test("a workspace in a subfolder gets its copies and set-up, and its commands reach home", async () => {
  const project = await startRepository({
    folder: "mono repo/café",
    top: "..",
    steps: [BUILD, TEST.replace("next: land", "next: review"), REVIEW, LAND],
    files: {
      ...skill("reviewer"),
      ".gitignore": ".env.test\nbuilt\n",
      ".env.test": "KEY=1\n",
      "nxs.yaml": "worktree: {copy: [.env.test], setup: cp .env.test built}",
      "test.sh": 'test -e built && echo "$NXC_THREAD $NXC_BRANCH $NXC_BASE"',
    },
    scripts: {
      coder: coding("git add -f .env.test; echo two >> a.txt; nxf create --title Noticed"),
      reviewer: [reply("Good.")],
    },
  });
  const done = await project.ask("change");
  expect(readFileSync(done.checks[0].log, "utf8")).toBe(
    `${done.thread_id} ${done.change.branch} main\n`,
  );
  expect(done.change.files.map(({ path }) => path)).toEqual(["café/a.txt"]);
  expect(project.requestsOf("reviewer")[0].lastText).toMatch(/ one\n\+two/);
  expect((await project.json("nxf", ["list"])).items).toMatchObject([{ title: "Noticed" }]);
  expect(existsSync(join(project.root, "built"))).toBe(false);
});

const REVIEW =
  "{id: review, target: reviewer, input: [request, diff], on_needs_rework: build, max_passes: 2, next: land}";

test("a set-up that fails asks with its output, and a reply tries again", async () => {
  const project = await startRepository({
    files: { "nxs.yaml": "worktree: {setup: cat $HOME/gates/mended}" },
    scripts: { coder: coding("touch x") },
  });
  const asked = await project.ask("change");
  expect(asked).toMatchObject({ outcome: "escalated", answer: /No such file/ });
  expect(project.requestsOf("coder")).toEqual([]);
  project.release("mended");
  await project.nxc(["reply", "--thread", asked.thread_id, "Again."]);
  expect(await project.wait(asked.thread_id)).toMatchObject({ result: "succeeded" });
});

test("a detached head is refused before anything is stored", async () => {
  const project = await startRepository();
  project.git("checkout", "-q", "--detach");
  expect((await project.send("change")).error.code).toBe("detached_head");
  expect((await project.nxc(["status"])).operations).toEqual([]);
});

test("a run step works without a worktree, and is killed when it overruns", async () => {
  const project = await startRepository({
    files: channel(["{id: slow, run: sleep 60, timeout: 1s}"], "exclusive"),
  });
  expect(await project.ask("change")).toMatchObject({
    outcome: "escalated",
    change: null,
    checks: [{ step: "slow", exit_code: null }],
  });
});

test("a workspace in a linked worktree lands on the branch that it has checked out", async () => {
  const project = await startRepository({ scripts: { coder: coding("touch x") } });
  const cwd = join(project.root, "../linked");
  project.git("worktree", "add", "-qb", "side", cwd);
  const done = await project.ask("change", "On the side", { cwd });
  expect(done).toMatchObject({ result: "succeeded", change: { base: "side" } });
  expect([existsSync(join(cwd, "x")), project.subjects()]).toEqual([true, ["Start"]]);
});

test("file tools and their rules work in the worktree, and cannot reach the checkout", async () => {
  const write = (file_path) => callTool("Write", { file_path, content: "x" });
  const project = await startRepository({
    files: skill("coder", "allowed-tools: Write(src/**)"),
    scripts: {
      coder: [write("src/x"), write("y"), () => write(join(project.root, "src/z")), reply("Done.")],
    },
  });
  await project.ask("change");
  expect(project.git("show", "--format=", "--name-only")).toBe("src/x");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a persona can neither land nor discard, and sees no other operation's change", async () => {
  const project = await startRepository({ steps: [BUILD, TEST_ONLY], scripts: { coder: obeying } });
  const { thread_id: thread, change } = await project.ask("change", "Kept\n$ touch x");
  const attempts = ["land", "discard", "diff", "status --json"].map(
    (it) => `nxc ${it} --thread ${thread}`,
  );
  await project.ask("change", `Try\n$ ${attempts.join("; ")}; nxf run --to change`);
  const { lastText } = project.requestsOf("coder").at(-1);
  expect(lastText.match(/another operation than yours|Only a person/g)).toHaveLength(4);
  expect(lastText).toMatch(/"change": ?null/);
  expect([project.subjects(), project.branches()]).toEqual([["Start"], [change.branch]]);
});

test("`land: pr` pushes the branch, answers with the address and leaves the base alone", async () => {
  const project = await startRepository({
    steps: [BUILD, TEST, "{id: land, land: pr}"],
    scripts: { coder: coding("touch x") },
  });
  const gh = '#!/bin/sh\n[ "$2" = list ] && echo [] || echo https://github.example/o/r/pull/7\n';
  writeFileSync(join(project.home, "gh"), gh, { mode: 0o755 });
  project.git("init", "-q", "--bare", "../origin.git");
  project.git("remote", "add", "origin", "../origin.git");
  const env = { PATH: `${project.home}:${project.environment.PATH}` };

  const { answer, change } = await project.ask("change", "Propose", { env });
  expect(answer).toContain("https://github.example/o/r/pull/7");
  expect(change.pull_request).toBe("https://github.example/o/r/pull/7");
  expect(project.git("ls-remote", "origin")).toBe(`${change.commit}\trefs/heads/${change.branch}`);
  expect(project.subjects()).toEqual(["Start"]);
});

const LEAD = skill("lead", "nxs: {working_tree: worktree}");

test("one commission's landing takes no unreviewed work of another along", async () => {
  const send = (request) => `nxc send --to change '${request}'`;
  const project = await startRepository({
    steps: [BUILD, TEST.replace("next: land", "next: review"), REVIEW, LAND],
    files: { ...LEAD, ...skill("reviewer") },
    scripts: {
      coder: obeying,
      reviewer: ({ lastText, step }) =>
        /Second/.test(lastText) || step > 0 ? reply("No.", "--needs-rework") : reply("Good."),
      lead: ({ step }) =>
        step === 0
          ? bash(`${send("First\n$ touch good")}; ${send(`Second\n$ ${until("go")}; touch bad`)}`)
          : step === 1
            ? say("Waiting.")
            : reply("Over.", `--thread ${thread}`),
    },
  });
  const { thread_id: thread } = await project.send("lead");
  const status = async () => (await project.run("nxc", ["status", "--thread", thread])).stdout;
  await expect.poll(status).toMatch(/change \(channel\) {2}waiting for change/);
  project.release("go");
  expect((await project.wait(thread)).result).toBe("failed");
  expect(project.subjects()).toEqual(["Start"]);
});

test("`nxc land` makes up for a commission's landing that was refused", async () => {
  const project = await startRepository({
    files: LEAD,
    scripts: {
      coder: coding("echo two >> a.txt"),
      lead: [
        commission("change", "Edit"),
        say("Waiting."),
        ({ lastText }) => reply("It is stuck.", `--thread ${lastText.match(/t_\w+/)[0]}`),
      ],
    },
  });
  project.write({ "a.txt": "mine\n" });
  const { thread_id: thread, result } = await project.ask("lead");
  expect(result).toBe("failed");
  project.git("checkout", "a.txt");
  await project.nxc(["land", "--thread", thread]);
  expect((await project.wait(thread)).result).toBe("succeeded");
});

test("a commit that a person has dropped from the base does not come back with a landing", async () => {
  const project = await startRepository({ scripts: { coder: coding(`touch b; ${until("go")}`) } });
  project.commit({ secret: "" }, "Oops");
  const { thread_id: thread } = await project.send("change");
  await expect.poll(() => project.isWaiting("go")).toBe(true);
  project.git("reset", "--hard", "HEAD~1");
  project.release("go");
  expect((await project.wait(thread)).change.files).toMatchObject([{ path: "b" }]);
  expect([project.git("ls-files", "b", "secret"), project.subjects()]).toEqual([
    "b",
    ["Do it.", "Start"],
  ]);
});

test("an operation whose base is gone can be withdrawn, and leaves only its branch", async () => {
  const project = await startRepository({ scripts: { coder: coding(`touch b; ${until("go")}`) } });
  const { thread_id: thread } = await project.send("change");
  await expect.poll(() => project.isWaiting("go")).toBe(true);
  project.git("branch", "-m", "main", "trunk");
  const { branch } = await project.nxc(["withdraw", "--thread", thread]);
  expect([project.worktrees(), project.git("diff", "--name-only", "trunk", branch)]).toEqual([
    [],
    "b",
  ]);
});

test("accepting a red check does not skip the checks after it", async () => {
  const project = await startRepository({
    steps: [
      BUILD,
      "{id: test, target: checks, on_needs_rework: build, max_passes: 2, next: land}",
      "{id: land, land: merge}",
    ],
    files: {
      ".nxs-personas/channels/checks.yaml":
        "name: checks\nsteps: [{id: lint, run: 'false', next: unit}, {id: unit, run: sh test.sh}]\n",
    },
    scripts: { coder: obeying },
  });
  const { thread_id: thread } = await project.ask("change", "Break\n$ touch broken");
  await project.nxc(["reply", "--thread", thread, "--accept", "The lint is known."]);
  const { checks } = await project.wait(thread);
  expect([checks.at(-1), project.subjects()]).toMatchObject([
    { step: "unit", exit_code: 3 },
    ["Start"],
  ]);
});

test("a check cannot decide in a person's name", async () => {
  const project = await startRepository({ steps: [BUILD, TEST_ONLY], scripts: { coder: obeying } });
  const { thread_id: kept } = await project.ask("change", "Kept\n$ touch x");
  const script = `nxs check && nxc land --thread ${kept}; nxf run --to change; true`;
  const { checks } = await project.ask("change", `Try\n$ echo '${script}' > test.sh`);
  expect(readFileSync(checks[0].log, "utf8").match(/Only a person may (act|start)/g)).toHaveLength(
    2,
  );
  expect(project.subjects()).toEqual(["Start"]);
});

test("what the set-up writes is no part of the change", async () => {
  const project = await startRepository({
    files: { "nxs.yaml": "worktree: {setup: mkdir deps; date | tee deps/lock >> a.txt}" },
    scripts: { coder: coding("test -e deps/lock && touch b") },
  });
  await project.ask("change");
  expect(project.git("show", "--format=", "--name-only")).toBe("b");
});

test("after `nxc land` has met a conflict, a new round is told the files", async () => {
  const project = await startRepository({ steps: [BUILD, TEST_ONLY], scripts: { coder: obeying } });
  const { thread_id: thread } = await project.ask("change", "Edit\n$ echo ours > a.txt");
  project.commit({ "a.txt": "theirs\n" });
  await project.nxc(["land", "--thread", thread]);
  await project.nxc(["reply", "--thread", thread, "Mend it.\n$ echo both > a.txt"]);
  await project.wait(thread);
  expect(project.requestsOf("coder").at(-2).lastText).toMatch(
    /met conflicts in these files.*\n- .?a\.txt/,
  );
  expect((await project.nxc(["land", "--thread", thread])).outcome).toBe("landed");
});
