import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Environment, gitOutput, singleQuoted } from "@troupe/exec";
import { z } from "zod";

export interface TestCommand {
  run: string;
  /** Installs what the tests need and a new worktree lacks. */
  setup?: string;
}

/** A folder in a git repository. */
interface Project {
  cwd: string;
  env: Environment;
}

/** Judged from the project's files. None of its programs is run. */
export function findTestCommand(project: Project): TestCommand | undefined {
  const { cwd } = project;
  return (
    ofNode(project) ??
    (has(cwd, "Cargo.toml") ? { run: "cargo test" } : undefined) ??
    (has(cwd, "go.mod") ? { run: "go test ./..." } : undefined) ??
    ofPython(cwd) ??
    ofMake(cwd)
  );
}

export const has = (folder: string, name: string) => existsSync(join(folder, name));

export function textOf(folder: string, name: string): string {
  const file = join(folder, name);
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
}

function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}

const packages = z.record(z.string(), z.unknown()).optional();
const manifestSchema = z.object({
  scripts: z.object({ test: z.string().optional() }).optional(),
  packageManager: z.string().optional(),
  workspaces: z.unknown().optional(),
  dependencies: packages,
  devDependencies: packages,
  optionalDependencies: packages,
});

/** An unreadable `package.json` counts as empty, and so names no tests. */
function manifestIn(folder: string): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(textOf(folder, "package.json").trim()));
  } catch {
    return {};
  }
}

function ofNode(project: Project): TestCommand | undefined {
  const { scripts, dependencies, devDependencies, optionalDependencies } = manifestIn(project.cwd);
  const script = scripts?.test?.trim();
  if (!script || /^echo\b.*no test specified/.test(script)) return undefined;

  const monorepo = monorepoOf(project.cwd);
  const top = { ...project, cwd: monorepo ?? project.cwd };
  const { manager, install } = installerOf(top);
  // These watch for ever, even with no terminal, unless CI is set.
  const run = `${/\b(react-scripts|craco) test\b/.test(script) ? "CI=true " : ""}${manager} test`;
  const needed = Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
  const isCommitted = git(top, "ls-files", "node_modules");
  if ((needed.length === 0 && !monorepo) || isCommitted) return { run };
  if (isIgnored(project, "node_modules/")) return { run, setup: install };
  // Whatever git does not ignore is committed to the operation's branch.
  const hide = "mkdir -p node_modules && echo '*' > node_modules/.gitignore";
  return { run, setup: `${install} && ${hide}` };
}

/** The folder, this one or one above it in the repository, that installs for several packages. */
function monorepoOf(folder: string): string | undefined {
  if (has(folder, "pnpm-workspace.yaml") || manifestIn(folder).workspaces) return folder;
  const standsAlone = [".git", ...Object.values(LOCKFILES)].some((name) => has(folder, name));
  return standsAlone || dirname(folder) === folder ? undefined : monorepoOf(dirname(folder));
}

const LOCKFILES = { pnpm: "pnpm-lock.yaml", yarn: "yarn.lock", npm: "package-lock.json" };
const MANAGERS = ["pnpm", "yarn", "npm"] as const;

/** No install writes a lockfile, which would become part of every change. */
const INSTALLS = {
  pnpm: { locked: "pnpm install --frozen-lockfile", unlocked: "pnpm install --no-lockfile" },
  yarn: { locked: "yarn install --frozen-lockfile", unlocked: "yarn install --no-lockfile" },
  npm: { locked: "npm ci", unlocked: "npm install --no-package-lock" },
};

function installerOf(top: Project) {
  const { cwd } = top;
  const { packageManager } = manifestIn(cwd);
  const manager =
    MANAGERS.find((name) => packageManager?.startsWith(`${name}@`)) ??
    MANAGERS.find((name) => has(cwd, LOCKFILES[name])) ??
    (has(cwd, "pnpm-workspace.yaml") ? "pnpm" : "npm");
  const isLocked = has(cwd, LOCKFILES[manager]) && !isIgnored(top, LOCKFILES[manager]);
  const isYarn2 = has(cwd, ".yarnrc.yml") || /^yarn@(?!1\.)/.test(packageManager ?? "");
  if (manager === "yarn" && isYarn2) {
    return { manager, install: isLocked ? "yarn install --immutable" : "yarn install" };
  }
  return { manager, install: INSTALLS[manager][isLocked ? "locked" : "unlocked"] };
}

function isIgnored(project: Project, path: string): boolean {
  return git(project, "check-ignore", path) !== undefined;
}

/** It starts no program that git's configuration names for watching files. */
function git(project: Project, ...args: string[]): string | undefined {
  return gitOutput(["-c", "core.fsmonitor=false", ...args], project);
}

function ofPython(root: string): TestCommand | undefined {
  const requirements = namesIn(root).filter((name) => /^requirements.*\.txt$/.test(name));
  const configs = ["pyproject.toml", "setup.cfg", "tox.ini", ...requirements];
  const usesPytest =
    configs.some((name) => /\bpytest\b/.test(textOf(root, name))) ||
    [".", "test", "tests"]
      .flatMap((folder) => namesIn(join(root, folder)))
      .some((name) => /^(pytest\.ini|(conftest|test_.*|.*_test)\.py)$/.test(name));
  if (!usesPytest) return undefined;
  if (has(root, "uv.lock")) return { run: "uv run --all-extras python -m pytest" };
  if (has(root, "poetry.lock")) {
    return { run: "poetry run python -m pytest", setup: "poetry install" };
  }

  // The worktree's code must come before an editable install, which leads to the person's checkout.
  const path = has(root, "src") ? "PYTHONPATH=src " : "";
  const venv = [".venv", "venv"].find((name) => has(root, `${name}/pyvenv.cfg`));
  if (!venv) return { run: `${path}python3 -m pytest` };
  const isPackage = has(root, "setup.py") || /^\[project\]/m.test(textOf(root, "pyproject.toml"));
  const wanted = [
    "pytest",
    ...requirements.map((name) => `-r ${singleQuoted(name)}`),
    ...(isPackage ? ["-e ."] : []),
  ];
  return {
    run: `${path}${venv}/bin/python -m pytest`,
    setup: `python3 -m venv ${venv} && echo '*' > ${venv}/.gitignore && ${venv}/bin/pip install ${wanted.join(" ")}`,
  };
}

function ofMake(root: string): TestCommand | undefined {
  const file = ["GNUmakefile", "makefile", "Makefile"].find((name) => has(root, name));
  const rules = [...(file ? textOf(root, file) : "").matchAll(/^(\w[^:=#\n]*):(?!:*=)/gm)];
  const targets = rules.flatMap(([, names = ""]) => names.split(/\s+/));
  const target = ["test", "check"].find((name) => targets.includes(name));
  return target ? { run: `make ${target}` } : undefined;
}
