import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./project.fixture.js";

const FILES = {
  "src/kept.txt": "kept\n",
  "src/x.txt": "x\n",
  "src/deep/y.txt": "y\n",
  "doc/z.txt": "z\n",
};
/** Every entry with its kind, mode and target, and every file's hash. */
const LISTING = `find . -path ./.git -prune -o -printf '%p %y %m %l\\n' | sort
  find . -path ./.git -prune -o -type f -print | sort | git hash-object --no-filters --stdin-paths`;

/** Lets `leave` run in a worktree, and `meanwhile` in the checkout. The next worktree must be as a new one is. */
async function passOn(leave, meanwhile = ":") {
  const repository = project(FILES);
  const { sh, pathOf } = repository;
  const first = await repository.opened();
  first.work(leave);
  const born = statSync(join(first.folder, "src")).birthtimeMs;
  sh(meanwhile);
  const removed = first.tree.remove({ passOn: true });
  await expect.poll(() => existsSync(first.folder), { interval: 1 }).toBe(false);
  const second = await repository.opened({ name: "two" });
  await removed;
  const fresh = await repository.opened({ name: "new" });
  expect(second.work(LISTING)).toBe(fresh.work(LISTING));
  expect(second.work("git status --porcelain --ignored")).toBe("");
  expect(readdirSync(dirname(pathOf())).sort()).toEqual(["new", "two"]);
  return { ...repository, isReused: statSync(join(second.folder, "src")).birthtimeMs === born };
}

test("the next worktree takes over the files, and nothing that was done to them", async () => {
  const { isReused, sh } = await passOn(
    `cp -p src/x.txt ~/time; echo X > src/x.txt; touch -r ~/time src/x.txt
     git update-index --assume-unchanged src/x.txt; echo B > b.txt; git update-index --skip-worktree b.txt
     mkdir build src/empty; touch build/out .env src/.env; git init -q src; mkfifo src/pipe
     chmod 700 doc; chmod +x a.txt; mv src/deep ~/outside; ln -s ~/outside src/deep`,
    "echo new > src/new.txt; git rm -q a.txt; git add -A; git commit -qm later",
  );
  expect([isReused, sh("ls ~/outside")]).toEqual([true, "y.txt"]);
});

test("files are written anew under other attributes", async () => {
  const later = "echo '*.txt eol=crlf' > src/.gitattributes; git add -A; git commit -qm later";
  expect((await passOn(":", later)).isReused).toBe(false);
});

test("a file that cannot be moved aside costs only the reuse", async () => {
  expect((await passOn(`touch "src/$(printf '\\377')"`)).isReused).toBe(false);
});

test("files that nobody takes are deleted", async () => {
  const { tree, folder } = await project(FILES).opened();
  await tree.remove({ passOn: true });
  expect(readdirSync(dirname(folder))).toEqual([]);
});
