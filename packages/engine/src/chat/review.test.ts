import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { apiError } from "@troupe/testing";
import { expect, test } from "vitest";
import { activityWords, addresseeWords, outcomeWords, withoutCommands } from "../words.js";
import { channel, persona, refusal, reply, startTeam } from "./team.fixture.js";

const gateway = (body) => ({
  "gateway.yaml": `skills:\n  review.code.care: {verb: review, lifecycle: stable, body: ${body}}`,
});

test("a rule is read at the version that an operation had, also after a renewal", async () => {
  const team = await startTeam(
    { coder: [reply("Which?", "--escalate")] },
    { ...gateway("Old words."), ...persona("coder", "nxs: {skills: [review.code.care]}") },
  );
  const { thread_id: thread } = await team.ask("coder");
  const old = await team.rules.show("review.code.care");
  team.write(gateway("New words."));
  await team.rules.reload();
  const today = await team.rules.show(old.subject);
  expect(await team.rules.show(old.subject, { hash: today.hash })).toMatchObject({
    body: "New words.",
  });
  await team.resume({ thread, renew: true });
  team.write({ "gateway.yaml": "skills: [" });
  expect(await team.rules.show(old.subject, { hash: old.hash })).toEqual(old);
  expect(await refusal(team.rules.show(old.subject, { hash: "sha256:0" }))).toBe("UNKNOWN_VERSION");
});

test("a nested round that is out of passes says so, and its steps outlast a broken file", async () => {
  const team = await startTeam(
    { coder: () => reply("Built."), judge: () => reply("No.", "--needs-rework") },
    {
      ...channel("outer", "members: []\nsteps: [{id: all, target: inner}]"),
      ...channel(
        "inner",
        "members: []\nsteps: [{id: build, target: coder, next: check}, {id: check, target: judge, on_needs_rework: build, max_passes: 2}]",
      ),
    },
  );
  const { thread_id: thread } = await team.ask("outer");
  const operation = await team.operation(thread);
  const [root] = operation.threads;
  expect(root.activity.out_of_passes).toEqual({ channel: "inner", step: "check", max_passes: 2 });
  expect(activityWords(root, operation, String).label).toBe(
    "out of passes, needs a decision from user",
  );
  expect(outcomeWords(operation)).toMatch(/^The passes are used up: .* judge: No\.$/);
  expect(operation.threads.slice(0, 3).map(addresseeWords)).toEqual([
    "outer",
    "inner (channel)",
    "coder",
  ]);

  const { channels } = await team.list();
  expect(channels).toMatchObject([
    { nested: [], steps: [{ kind: "persona" }, { kind: "persona" }] },
    { nested: ["inner"], steps: [{ kind: "channel" }] },
  ]);
  team.write(persona("judge", "nxs: {skills: 7}"));
  expect(await refusal(team.list())).toBe("invalid_declarations");
  const listing = await team.list({ partial: true });
  expect(listing.personas).toMatchObject([{ handle: "coder" }]);
  expect(listing.diagnostics).toContainEqual(
    expect.objectContaining({ severity: "error", file: expect.stringContaining("judge") }),
  );
  expect(await team.channels({ thread })).toEqual({ channels });
});

test("a cause has a wording without commands, and a withdrawal names the files in a new folder", async () => {
  const team = await startTeam({ coder: [apiError(400)] });
  const { thread_id: thread, cause } = await team.ask("coder");
  expect(cause.msg).toMatch(/, then run `nxc resume`\.$/);
  expect(outcomeWords(await team.operation(thread), withoutCommands)).toMatch(
    /, then resume it\.$/,
  );
  expect(
    [
      "To go on, raise it: `nxc resume --thread t_1 --budget-usd 2.5`.",
      "`nxc resume --thread t_1` continues it.",
      "Add one, run `nxc withdraw --thread t_1` and send again.",
    ].map(withoutCommands),
  ).toEqual([
    "To go on, raise it and resume.",
    "Resuming continues it.",
    "Add one, withdraw it and send again.",
  ]);

  execFileSync("git", ["init", "-q"], { cwd: team.root, env: team.env });
  team.write(Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`new/${n}.txt`, ""])));
  const { uncommitted, uncommitted_total } = await team.withdraw({ thread });
  expect(uncommitted.slice(0, 2)).toEqual([".nxs-personas/coder/SKILL.md", "new/0.txt"]);
  expect([uncommitted.length, uncommitted_total]).toEqual([1000, 1002]);
});

test("a check's log keeps its start and its end, and is read from the end in whole characters", async () => {
  const run = "echo first; yes 語語語語語語語語語 | head -n 450000; echo last; exit 1";
  const team = await startTeam(
    {},
    {
      ...channel("test", `members: []\nsteps: [{id: unit, run: "${run}"}]`),
      "nxs.yaml": "sandbox: off",
    },
  );
  const { thread_id: thread, checks, answer } = await team.ask("test");
  expect(answer).toContain("More of the output is in");
  const request = { thread, step: "unit" };
  const last = await team.checkLog({ ...request, maxBytes: 10 });
  expect(last).toMatchObject({
    text: "語\nlast\n",
    pass: 1,
    exit_code: 1,
    size: statSync(checks[0].log).size,
  });

  let { text, start } = last;
  while (start > 0) {
    const part = await team.checkLog({ ...request, before: start, maxBytes: 1_000_000 });
    [text, start] = [part.text + text, part.start];
  }
  expect(text.replace(/[語\n]+/g, " ")).toMatch(/^first \[[^\]]*500,?011[^\]]*\] last $/);
  expect(text.length).toBeLessThan(4_000_200);
  expect(await refusal(team.checkLog({ ...request, pass: 2 }))).toBe("no_such_check");
  expect(await refusal(team.checkLog({ ...request, maxBytes: 1e9 }))).toBe("invalid_request");
  await team.withdraw({ thread });
  await team.prune({ olderThanMs: 0 });
  expect(await refusal(team.checkLog(request))).toBe("log_gone");
});
