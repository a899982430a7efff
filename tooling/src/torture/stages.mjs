// Stops a landing at each of its stages, so that the kill comes exactly there. Wrappers of `git` and `rm`, the
// set-up and the check all call `stage NAME`, which waits if that stage is armed.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const STAGES = {
  registered: "the worktree is registered and has no files",
  filling: "the worktree's files are being written",
  setup: "the set-up runs",
  staged: "a step's commit is written and the branch has not moved",
  saved: "a step's commit is on the branch and not recorded",
  check: "a check runs",
  merged: "the base is merged in cleanly",
  conflict: "the merge has stopped at a conflict",
  marked: "a conflict is committed and not recorded",
  recheck: "a check runs again on the merged tree",
  prepared: "the landing commit is made and not recorded",
  unmoved: "the landing commit is recorded and the base has not moved",
  moving: "git moves the base",
  moved: "the base has moved and that is not recorded",
  removing: "the worktree is half removed",
  deleted: "the branch is deleted and that is not recorded",
};

/**
 * The shell function `stage`. It succeeds only if it has waited at an armed stage, which means that the host is dead.
 */
const STAGE = `stage() {
  at="$HOME/stages/$1"
  [ -e "$at.armed" ] && mv "$at.armed" "$at.held" 2>/dev/null || return 1
  while [ -e "$at.held" ]; do sleep 0.02; done
}`;

/** A declared command that is cut short leaves a file and an edit behind, and runs until somebody ends it. */
export const untidy = (stage) => `${STAGE}
echo $$ > scratch.$$; echo $$ >> notes.txt
stage ${stage} && exec tail -f scratch.$$
rm scratch.$$; sed '$d' notes.txt > notes.$$; mv notes.$$ notes.txt`;

const wrappers = (real) => ({
  git: `case "$*" in
  *" read-tree --reset "*) stage filling ;;
  *" merge --quiet --ff-only "*) stage unmoved && exit 1; stage moving ;;
  *" worktree add "* | *" commit-tree "* | *" update-ref "* | *" merge "*) ;;
  *) exec ${real("git")} "$@" ;;
esac
${real("git")} "$@"
code=$?
case "$code $*" in
  0*" worktree add "*) stage registered ;;
  0*" commit-tree "*) if [ -d .git ]; then stage prepared; else stage staged; fi ;;
  0*" update-ref -d "*) stage deleted ;;
  0*" update-ref -m troupe: save "*) stage saved ;;
  0*" update-ref --no-deref HEAD "*) stage marked ;;
  0*" merge --quiet --ff-only "*) stage moved ;;
  0*" merge "*) stage merged ;;
  1*" merge --quiet --no-edit "*) stage conflict ;;
esac
exit $code`,
  rm: `case "$*" in
  "-rf "*.spare) ${real("rm")} -f "$2/.git" "$2/notes.txt"; stage removing && exit 1 ;;
esac
exec ${real("rm")} "$@"`,
});

/** Arms every stage for `times` kills. Commands that get `env` run the wrappers. */
export function armStages(rig, times) {
  const folder = join(rig.env.HOME, "stages");
  const real = (name) =>
    execFileSync("/bin/sh", ["-c", `command -v ${name}`], {
      env: rig.env,
      encoding: "utf8",
    }).trim();
  mkdirSync(folder);
  for (const [name, script] of Object.entries(wrappers(real))) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${STAGE}\n${script}\n`, { mode: 0o755 });
  }
  const names = Object.keys(STAGES);
  const hits = Object.fromEntries(names.map((name) => [name, 0]));
  const arm = (name) => writeFileSync(join(folder, `${name}.armed`), "");
  names.forEach(arm);
  return {
    env: { PATH: `${folder}:${rig.env.PATH}` },
    hits,
    /** Kills the host if a stage is waiting for that, and says whether one was. */
    async killIfHeld() {
      const held = names.filter((name) => existsSync(join(folder, `${name}.held`)));
      if (held.length > 0) await rig.endHosts("SIGKILL");
      for (const name of held) {
        rmSync(join(folder, `${name}.held`));
        hits[name] = (hits[name] ?? 0) + 1;
        if (hits[name] < times) arm(name);
      }
      return held.length > 0;
    },
  };
}
