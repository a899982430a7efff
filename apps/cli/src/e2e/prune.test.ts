import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { bash, reply, skill, startProject } from "./project.fixture.js";
import { BUILD, coding, startRepository, TEST_ONLY } from "./repository.fixture.js";

const NO_SANDBOX = { "nxs.yaml": "sandbox: off\n" };
const prune = (project, ...flags) => project.json("nxs", ["prune", "--older-than", "0s", ...flags]);
const ended = (project, thread) =>
  expect.poll(async () => (await project.operation(thread)).open).toBe(false);

it("shrinks the database, keeps what was said and spent, and lets a reply go on", async () => {
  const noise = bash("head -c 18000 /dev/urandom | base64");
  const answer = "The answer is long enough to be stored only once.";
  const project = await startProject({
    files: { ...NO_SANDBOX, ...skill("coder"), ...skill("asker") },
    scripts: {
      coder: ({ step, lastText }) => {
        if (lastText.includes("And now?")) return reply("Went on.");
        return step < 12 ? noise : reply(answer);
      },
      asker: [bash("nxs prune --older-than 0s"), reply("Which?", "--escalate")],
    },
  });
  const { thread_id, session } = await project.ask(
    "coder",
    'A "request" that is also stored once.',
  );
  const open = await project.ask("asker");
  expect(project.requestsOf("asker").at(-1).lastText).toContain("Only a person may prune");
  await ended(project, thread_id);
  await project.endHosts("SIGTERM");
  const size = () => statSync(join(project.root, ".nxs/workspace.db")).size;
  const kept = () =>
    Promise.all(
      [
        ["threads", "show", thread_id],
        ["usage"],
        ["transcript", "show", open.session],
        ["search", "stored"],
        ["events"],
      ].map((args) => project.nxc(args)),
    );
  const [before, sizeBefore] = [await kept(), size()];

  expect((await project.json("nxs", ["prune", "--older-than", "30d"])).operations).toEqual([]);
  const expected = { operations: [thread_id], transcripts: 1, logs: 1 };
  expect(await prune(project, "--dry-run")).toMatchObject(expected);
  expect(await prune(project)).toMatchObject(expected);
  expect(size()).toBeLessThan(sizeBefore - 200_000);
  expect(await kept()).toEqual(before);
  expect(readdirSync(join(project.root, ".nxs/agent-logs")).join()).not.toContain(session);
  expect((await project.nxc(["transcript", "show", session])).lines).toMatchObject([
    { text: expect.stringContaining("was pruned") },
  ]);
  expect((await prune(project)).operations).toEqual([]);

  const again = await project.nxc(["reply", "--thread", thread_id, "And now?", "--wait"]);
  expect(again.answer).toBe("Went on.\n");
  const told = JSON.stringify(project.requestsOf("coder").at(-1));
  expect(told).toContain(answer);
  expect(told).toContain("that is also stored once.");
});

it("deletes files without the database's write lock", async () => {
  const project = await startProject({
    files: { ...NO_SANDBOX, ...skill("coder") },
    scripts: { coder: [reply("Done.")] },
  });
  const { thread_id } = await project.ask("coder");
  await ended(project, thread_id);
  await project.endHosts("SIGTERM");
  const logs = () =>
    readdirSync(join(project.root, ".nxs/agent-logs")).filter((name) => name !== ".gitignore");
  expect(logs()).toHaveLength(1);
  const writer = new Database(join(project.root, ".nxs/workspace.db"));
  onTestFinished(() => writer.close());

  writer.exec("BEGIN IMMEDIATE");
  const pruning = prune(project);
  await expect.poll(logs).toEqual([]);
  writer.exec("ROLLBACK");
  expect(await pruning).toMatchObject({ operations: [thread_id], transcripts: 1, logs: 1 });
});

it("deletes a session's folder, and one that a killed pruning had renamed", async () => {
  const project = await startProject({
    files: { ...NO_SANDBOX, ...skill("coder") },
    scripts: { coder: [reply("Done.")] },
  });
  const { thread_id, session } = await project.ask("coder");
  await ended(project, thread_id);
  const sessions = join(project.root, ".nxs/troupe/sessions");
  for (const name of [session, `${session}.1.pruned`, "s_another"]) {
    mkdirSync(join(sessions, name), { recursive: true });
    writeFileSync(join(sessions, name, "saved.json"), "{}");
  }
  expect(await prune(project)).toMatchObject({ operations: [thread_id], logs: 3 });
  expect(readdirSync(sessions)).toEqual(["s_another"]);
});

it("removes a leftover worktree only once its work is committed, and never the branch", async () => {
  const project = await startRepository({
    steps: [BUILD, TEST_ONLY],
    files: NO_SANDBOX,
    // A copy of its admin files lets the test put the worktree back as a failed removal leaves it.
    scripts: {
      coder: coding(
        'echo two > a.txt; pwd -P > "$HOME/tree"; cp -R "$(git rev-parse --git-dir)" "$HOME/admin"',
      ),
    },
  });
  const { thread_id, change, checks } = await project.ask("change");
  await ended(project, thread_id);
  const tree = readFileSync(join(project.home, "tree"), "utf8").trim();
  project.git("worktree", "add", "-q", tree, change.branch);
  const admin = project.git("-C", tree, "rev-parse", "--git-dir");
  writeFileSync(join(tree, "notes.txt"), "Not committed.");
  const reason = async () => (await prune(project)).warnings[0].msg;
  expect(existsSync(checks[0].log)).toBe(true);
  expect(await reason()).toContain("git no longer knows it");
  expect(existsSync(checks[0].log)).toBe(false);

  copyFileSync(join(project.home, "admin/troupe.json"), join(admin, "troupe.json"));
  expect(await reason()).toContain("uncommitted work");
  rmSync(join(tree, "notes.txt"));
  project.git("-C", tree, "checkout", "-q", "--detach");
  expect(await reason()).toContain("is not on");
  project.git("-C", tree, "checkout", "-q", change.branch);
  expect([(await prune(project, "--dry-run")).worktrees, existsSync(tree)]).toEqual([1, true]);
  expect([(await prune(project)).worktrees, existsSync(tree)]).toEqual([1, false]);
  expect([project.branches(), project.worktrees()]).toEqual([[change.branch], []]);
  expect((await project.nxc(["land", "--thread", thread_id])).outcome).toBe("landed");
});
