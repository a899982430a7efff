import { describe, expect, it } from "vitest";
import { awkwardLines, runInBash } from "../bash.fixture.js";
import { checkShell, holds, shownSubject } from "../index.js";

const place = { root: "/work space", home: "/home/me" };
const holdsLine = (pattern, command) =>
  holds([`Bash(${pattern})`], { name: "Bash", input: { command } }, place);

describe("a guard on git push", () => {
  it.each([
    "git push",
    "cd x && git push origin main",
    "git -C x push",
    "git -c a=b --no-pager --git-dir=.git push",
    "A=1 git push",
    "env A=1 git push",
    "env -S 'git push'",
    "env A=$SPLITS ls",
    "/usr/bin/git push",
    "~/bin/GIT push",
    `g"i"t 'pu'\\sh`,
    "git \\\n  push",
    "(git push) &",
    "if true; then time git push; fi",
    "f() { git push; }",
    "echo $(git push)",
    'echo "`git push`"',
    "cat <(git push)",
    "cat <<EOF\n$(git push)\nEOF",
    "sh -c 'git push'",
    `bash -lc "cd x; sh -c 'git push'"`,
    'bash -c "$LINE"',
    "bash <<'EOF'\ngit push\nEOF",
    "bash <<< 'git push'",
    "echo git push | sh",
    "echo git push | bash -o pipefail",
    "echo git push | sh -s x",
    "echo git push | sudo -s",
    "echo git push | . /dev/stdin",
    "source <(echo git push)",
    "eval git push",
    "eval 'git' 'pu''sh;'",
    'eval "$LINE"',
    "trap 'git push' EXIT",
    "sudo -u me timeout -s KILL 5 nohup nice -n 3 command git push",
    "sudo -u me $COMMAND",
    "timeout 5 $COMMAND",
    "exec git push",
    "echo push | xargs git",
    "echo push | xargs -I % git % origin",
    "echo git push | xargs env",
    "ls | xargs -I{} sh -c '{}'",
    "find . -name .git -execdir git push \\;",
    "find . -exec $COMMAND \\;",
    "ssh host 'cd x && git push'",
    "docker exec -it box git push",
    "some-new-wrapper --retries 3 'git push'",
    "git submodule foreach 'git push'",
    "git rebase --exec='git push' main",
    "git -c alias.p=push p",
    "GIT_EDITOR='git push' git commit",
    "$GIT push",
    "$(which git) push",
    "{git,push}",
    "/usr/bin/gi? push",
    "git $ACTION",
    "git pu{sh,}",
    "git $'\\x70ush'",
    "echo 'open",
    "ls\0",
    `${"eval ".repeat(200)}ls`,
  ])("holds %j", (line) => {
    expect(holdsLine("git push *", line)).toBe(true);
  });

  it.each([
    "",
    "git status",
    "git -C x status",
    "git stash push",
    "git pushy",
    "git add . src/*.ts $FILE",
    'echo "git push"',
    "echo git push",
    "ls # git push",
    "grep -r 'git push' .",
    "cat <<'EOF'\ngit push\n$(git push)\nEOF",
    "nxc reply - <<'EOF'\ngit push\nEOF",
    'nxc reply "git push is next"',
    'git commit -am "git push is guarded"',
    `git commit -m "$(cat <<'EOF'\ngit push (it's guarded)\nEOF\n)"`,
    `pnpm test -t "it's about push"`,
    "sh -c 'git status'",
    "bash -e build.sh",
    "source .venv/bin/activate && pytest",
    "timeout 5 ls $HOME",
    "ls | xargs grep push",
    "find . -name '*.ts' -exec wc -l {} +",
    '[ -f "$x" ] && echo `date` $((1 + 1))',
    'a=(1 2); for f in *.ts; do wc -l "$f" > out; done',
    "command -v git",
    "~/bin/tool",
  ])("lets %j pass", (line) => {
    expect(holdsLine("git push *", line)).toBe(false);
  });
});

it.each([
  ["git push:*", "git push", true],
  ["git push", "git push origin", true],
  ["git push --force *", "git push origin main --force", true],
  ["git push --force *", "git push origin main", false],
  ["git push * main", "git push -u origin main", true],
  ["git push * main", "git push -u origin topic", false],
  ["rm -rf *", "rm -f -r x", true],
  ["rm -rf *", "rm -f x", false],
  ["gh pr merge *", "gh -R a/b pr merge 1", true],
  ["gh pr merge *", "gh pr view 1", false],
  ["deploy --env prod", "deploy --env=prod", true],
  ["deploy --env=prod", "deploy --env prod", true],
  ["deploy --env=prod", "deploy --env test", false],
  ["./deploy.sh *", "bash scripts/deploy.sh", true],
  ["* --force", "cd x; npm i --force", true],
  ["curl * | sh", "curl x | sh", true],
])("with Bash(%s), %j is held: %s", (pattern, line, expected) => {
  expect(holdsLine(pattern, line)).toBe(expected);
});

it("holds every awkward line in which bash runs the command", () => {
  const lines = awkwardLines(5, 600);
  const runs = runInBash(lines);
  const marking = lines.filter((_, index) => runs[index].marked);
  expect(marking.length).toBeGreaterThan(20);
  expect(marking.filter((line) => !holdsLine("mark *", line))).toEqual([]);
});

it.each([
  ["Write", "Write", { file_path: "a" }, true],
  ["Write", "Read", { file_path: "a" }, false],
  ["Edit(src/**)", "Edit", { file_path: "/work space/src/a.ts" }, true],
  ["Edit(src/**)", "Write", { file_path: "docs/../SRC/.a" }, true],
  ["Edit(src/**)", "NotebookEdit", { notebook_path: "src/a.ipynb" }, true],
  ["Edit(src/**)", "Edit", { file_path: "docs/src/a.md" }, false],
  ["Edit(src/**)", "Edit", { file_path: "/elsewhere/src/a.ts" }, false],
  ["Edit(src/**)", "Edit", null, true],
  ["Edit(*.sql)", "Edit", { file_path: "db/a.sql" }, true],
  ["Edit(*.sql)", "Edit", { file_path: "db/a.ts" }, false],
  ["Edit(/src)", "Edit", { file_path: "src/a" }, true],
  ["Edit(../other/**)", "Edit", { file_path: "/other/a" }, true],
  ["Read(~/.ssh/**)", "Read", { file_path: "/home/me/.ssh/config" }, true],
  ["Read(//etc/**)", "Read", { file_path: "/etc/hosts" }, true],
  ["Grep(src/**)", "Grep", { pattern: "a" }, true],
  ["Grep(src/**)", "Grep", { pattern: "a", path: "docs" }, false],
  ["Bash(git push *)", "Bash", { command: 1 }, true],
  ["Bash(git push", "Bash", { command: "ls" }, true],
  ["WebFetch(domain:example.com)", "WebFetch", {}, true],
  ["mcp__db__drop", "mcp__db__drop", {}, true],
  ["mcp__db__drop", "mcp__db__list", {}, false],
  ["mcp__db__*", "mcp__db__list", {}, true],
  ["mcp__db", "mcp__db__list", {}, true],
  ["mcp__db", "mcp__dbx__list", {}, false],
])("%s holds %s of %j: %s", (pattern, name, input, expected) => {
  expect(holds([pattern], { name, input }, place)).toBe(expected);
});

it("judges a file from the call's folder, and where its links lead", () => {
  const edit = (file_path, more) =>
    holds(["Edit(src/**)"], { name: "Edit", input: { file_path } }, { ...place, ...more });
  expect(edit("a.ts", { cwd: "/work space/src" })).toBe(true);
  expect(edit("link/a.ts")).toBe(false);
  expect(edit("link/a.ts", { realPath: (path) => path.replace("/link", "/src") })).toBe(true);
});

it.each([
  ["nxs skills show team/review.code", "team/review.code"],
  ["nxs skills show 'review.code' 2>&1", "review.code"],
  ["nxs skills show", undefined],
  ["nxs skills show --config=/etc/passwd", undefined],
  ["nxs skills show a.b --config x", undefined],
  ["nxs skills show a.b; ls", undefined],
  ["nxs skills show a.b > out", undefined],
  ["nxs skills show $(ls)", undefined],
])("a menu grants %j only as a sole reading of %j", (line, subject) => {
  const allowed = (menu) => checkShell({ rules: [], mode: "plan", menu }, line, () => true).allowed;
  expect(shownSubject(line)).toBe(subject);
  expect([allowed(true), allowed(false)]).toEqual([subject !== undefined, false]);
});
