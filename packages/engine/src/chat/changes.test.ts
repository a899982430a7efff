import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { callTool } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { bash, channel, persona, refusal, reply, startTeam } from "./team.fixture.js";

const SECRET = "sk-0123456789abcdefghij";
const FILES = {
  ...persona("coder", "allowed-tools: Bash Write"),
  "nxs.yaml": "sandbox: off",
  ".env": `API_TOKEN=${SECRET}\n`,
  "kept.txt": "one\ntwo\n",
  "old.txt": "old\n",
  "mine.txt": "mine\n",
  "shared.txt": "a\n",
};
const WHO = ["-c", "user.name=A", "-c", "user.email=a@example.invalid"];

function commitAll({ root, env }) {
  const git = (...args) =>
    execFileSync("git", [...WHO, ...args], { cwd: root, env, encoding: "utf8" });
  git("init", "-q", "-b", "main");
  git("add", "-A", "--", ".", ":!.env");
  git("commit", "-qm", "Start");
  return git;
}

const listed = ({ files }) =>
  files.map((it) => `${it.status} ${it.path} +${it.added} -${it.removed}`);

test.each(["in", "outside"])(
  "%s a repository, an operation's own edits are told from a person's",
  async (where) => {
    const pause = gate(reply("Done."));
    const team = await startTeam(
      {
        coder: [
          callTool("Write", { file_path: "new/a b.txt", content: "no end" }),
          bash(
            "echo three >> kept.txt; rm old.txt; echo theirs >> shared.txt; cp .env copy; printf '\\0' > bin; touch mine.txt; : > temp",
          ),
          pause,
          bash("echo four >> kept.txt; echo later >> shared.txt; rm temp"),
          reply("Done again."),
        ],
      },
      FILES,
    );
    const git = where === "in" && commitAll(team);
    const index = git && readFileSync(team.path(".git/index"));
    team.write({ "mine.txt": "edited\n", "shared.txt": "a\nbefore\n", "untracked.txt": "x" });
    const thread = await team.start("coder");
    await expect.poll(() => team.requestsOf("coder")).toHaveLength(3);
    expect(listed(await team.changes({ thread }))).toContain("created temp +0 -0");
    expect(await refusal((await team.as(thread, "coder")).changes({ thread }))).toBe("people_only");
    pause.open();
    const ended = () => expect.poll(async () => (await team.operation(thread)).open).toBe(false);
    await ended();
    team.write({ "mine.txt": "again\n", "shared.txt": "a\nbefore\ntheirs\nbetween\n" });
    await team.reply({ thread, body: "More." });
    await ended();
    team.write({ "kept.txt": "afterwards\n" });

    const found = await team.changes({ thread });
    const files = [
      "created bin +0 -0",
      "created copy +1 -0",
      "changed kept.txt +2 -0",
      "created new/a b.txt +1 -0",
      "deleted old.txt +0 -1",
      "changed shared.txt +2 -0",
    ];
    expect([listed(found), found.complete, found.change]).toEqual([files, true, null]);
    expect(found.diff).toContain(
      "--- a/kept.txt\n+++ b/kept.txt\n@@ -1,2 +1,4 @@\n one\n two\n+three\n+four\ndiff",
    );
    expect(found.diff).toContain("@@ -0,0 +1,1 @@\n+no end\n\\ No newline at end of file\n");
    expect(found.diff).toContain("+API_TOKEN=[secret API_TOKEN]\n");
    expect(found.diff).not.toMatch(/^\+(before|between)/m);
    expect(team.read(`.nxs/troupe/edits/${thread}.json`)).not.toContain(SECRET);
    if (git) expect(readFileSync(team.path(".git/index"))).toEqual(index);

    await team.prune({ olderThanMs: 0 });
    const pruned = await team.changes({ thread });
    expect(pruned.files).toHaveLength(files.length);
    expect(pruned.diff).not.toContain("three");
  },
);

test("edits that were committed count, a link is not followed, and a worktree's have the same form", async () => {
  const edit = `echo three >> kept.txt; rm old.txt; cp $NXC_WORKSPACE/.env copy`;
  const team = await startTeam(
    {
      coder: [
        bash(`${edit}; git ${WHO.join(" ")} commit -qam Edit; rm -r sub; ln -s "$HOME" sub`),
        reply("Done."),
      ],
    },
    {
      ...FILES,
      "sub/private": "inside\n",
      "../home/private": "outside\n",
      ...channel(
        "apart",
        `members: []\nworking_tree: worktree\nsteps: [{id: edit, run: '${edit}'}]`,
      ),
    },
  );
  commitAll(team);
  const files = ["created copy +1 -0", "changed kept.txt +1 -0", "deleted old.txt +0 -1"];
  const apart = await team.changes({ thread: (await team.ask("apart")).thread_id });
  expect([listed(apart), apart.change.base]).toEqual([files, "main"]);
  const here = await team.changes({ thread: (await team.ask("coder")).thread_id });
  expect(listed(here)).toEqual([...files, "created sub +1 -0", "deleted sub/private +0 -1"]);
  for (const { diff } of [apart, here]) expect(diff).toContain("+API_TOKEN=[secret API_TOKEN]\n");
});

test("an operation that only talks never looks at the working copy", async () => {
  const team = await startTeam({ coder: [bash("nxc status"), reply("Done.")] }, FILES);
  const { thread_id: thread } = await team.ask("coder");
  expect(await team.changes({ thread })).toMatchObject({ files: [], diff: "", complete: true });
  expect(team.has(".nxs/troupe/edits")).toBe(false);
});
