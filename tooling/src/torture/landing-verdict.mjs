import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DIST } from "../checkout/paths.mjs";
import { CHECK } from "./backlog.mjs";
import { orphans } from "./verdict.mjs";

const lines = (text) => text.split("\n").filter(Boolean);
const differs = (what, found, expected) =>
  isDeepStrictEqual(found, expected)
    ? []
    : [`${what}: ${JSON.stringify(found)}, and not ${JSON.stringify(expected)}`];

/** The person's uncommitted work, and the branch that they have checked out. */
export function checkoutOf({ root }, git) {
  return {
    head: git("symbolic-ref", "HEAD"),
    status: git("status", "--porcelain", "--", ".", ":!.nxs"),
    staged: git("diff", "--cached"),
    unstaged: git("diff"),
    stash: git("stash", "list", "--format=%H"),
    untracked: readFileSync(join(root, "new.txt"), "utf8"),
  };
}

/** Lists what is wrong with the items, the base and the repository, once the run has ended. */
export async function verdictOnLandings(rig, git, { items, run, before }) {
  const commits = lines(git("rev-list", "--min-parents=1", "main")).map((id) => ({
    id,
    subject: git("log", "-1", "--format=%s", id),
    thread: git("log", "-1", "--format=%(trailers:key=Troupe-Thread,valueonly)", id),
    files: lines(git("diff", "--name-only", `${id}^`, id)),
  }));
  const { needs_you: waiting } = await rig.must("nxc", "report");
  const page = execFileSync(process.execPath, [join(DIST, "nxc.js"), "report"], {
    cwd: rig.root,
    env: rig.env,
    encoding: "utf8",
  });
  const problems = [];
  for (const { title, kind, files } of items) {
    const { id, thread_id: thread, state, detail } = run.items.find((it) => it.title === title);
    const { status } = await rig.must("nxf", "show", id);
    const landings = commits.filter(({ subject }) => subject === title);
    const found = {
      state,
      isClosed: status === "closed",
      landings: landings.map(({ thread, files }) => ({ thread, files })),
    };
    const expected =
      kind === "red"
        ? { state: "needs_decision", isClosed: false, landings: [] }
        : { state: "closed", isClosed: true, landings: [{ thread, files }] };
    problems.push(...differs(`${title} (${detail})`, found, expected));
    if (kind !== "red") continue;
    for (const text of [`nxc reply --thread ${thread}`, "it is broken"]) {
      if (!page.includes(text)) problems.push(`The report lacks "${text}":\n${page}`);
    }
  }
  const titles = (some) => some.map(({ title }) => title);
  problems.push(
    ...differs("Commits", commits.length, items.filter(({ kind }) => kind !== "red").length),
    ...commits.flatMap(({ id, subject }) => (passes(rig, git, id) ? [] : `Red: ${subject}`)),
    ...differs(
      "The file that was in conflict",
      lines(git("show", "main:shared.txt")).sort(),
      titles(items.filter(({ kind }) => kind === "rival")),
    ),
    ...(await orphans(rig)).map(({ pid, command }) => `Orphan ${pid}: ${command}`),
    ...differs("The checkout", checkoutOf(rig, git), before),
    ...leftovers(rig, git, waiting),
    ...rig.server.problems,
  );
  return { landed: commits.length, problems };
}

/** Runs the check on the commit's own files, and looks for conflict markers there. */
function passes({ env }, git, commit) {
  const folder = join(env.HOME, "commits", commit);
  mkdirSync(folder, { recursive: true });
  git("archive", "-o", `${folder}.tar`, commit);
  const script = `tar -xf "$0.tar" && ! grep -rq '^<<<<<<< ' . && ${CHECK}`;
  return spawnSync("/bin/sh", ["-c", script, folder], { cwd: folder, env }).status === 0;
}

/** Only an operation that waits may still have a worktree and a branch. */
function leftovers({ root, env }, git, waiting) {
  const changes = waiting.map(({ change }) => change);
  const folders = changes.map(({ worktree }) => basename(worktree)).sort();
  const under = (folder) => readdirSync(folder, { recursive: true, encoding: "utf8" });
  const named = (paths) => paths.flatMap((it) => /(?:^|\/)worktrees\/([^/]+)$/.exec(it)?.[1] ?? []);
  const admin = under(join(root, ".git"));
  const fsck = spawnSync("git", ["fsck", "--strict", "--no-dangling"], {
    cwd: root,
    env,
    encoding: "utf8",
  });
  return [
    ...differs("Worktree folders", named(under(env.HOME)).sort(), folders),
    ...differs("Worktrees that git knows", named(admin).sort(), folders),
    ...differs(
      "Branches",
      lines(git("branch", "--format=%(refname:short)")),
      ["main", ...changes.map(({ branch }) => branch)].sort(),
    ),
    // The workspace's own lock files always stay. Only a live process can hold them.
    ...admin.flatMap((path) => (/^(?!troupe\/).*\.lock$/.test(path) ? `Lock left: ${path}` : [])),
    ...differs("git fsck", [fsck.status, fsck.stdout + fsck.stderr], [0, ""]),
  ];
}
