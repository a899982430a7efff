// What a sandboxed command may read and write, apart from git's own files.

import { existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { SandboxSettings } from "@troupe/declarations";
import { type Environment, programFile } from "@troupe/exec";
import { isWithin, type Rule, realPath } from "@troupe/exec/sandbox";
import type { Storage } from "@troupe/workspace";

/** Under the home folder. */
const CREDENTIALS = [
  ...[".ssh", ".gnupg", ".netrc", ".git-credentials", ".password-store", ".vault-token"],
  ...[".aws", ".azure", ".oci", ".kube", ".docker", ".terraform.d/credentials.tfrc.json"],
  ...[".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials"],
  ...[".pgpass", ".my.cnf", ".claude", ".claude.json", ".codex", ".gemini"],
  ...[".bash_history", ".zsh_history", ".local/share/fish/fish_history"],
  ...[".local/share/keyrings", ".mozilla", ".git-credential-cache", ".cache/git/credential"],
  ...["Library/Keychains", "Library/Cookies", "Library/Application Support/Google/Chrome"],
];

/** Under `~/.config`. */
const CONFIGURED = [
  ...["gh", "glab-cli", "hub", "gcloud", "op", "doctl", "rclone", "sops", "anthropic"],
  ...["git/credentials", "containers/auth.json", "google-chrome", "chromium"],
];

/** Harmless contents for hidden files whose programs fail if they cannot open them. */
const STAND_INS = {
  ".yarnrc.yml": "",
  ".gradle/gradle.properties": "",
  ".m2/settings.xml": "<settings/>\n",
};

/** Sockets and folders of system services. Access to one could get a command run outside the sandbox. */
const SERVICES = [
  ...["/run/user", "/run/dbus", "/run/systemd/private", "/run/screen", "/run/secrets"],
  ...["docker.sock", "docker", "containerd", "podman", "libvirt", "snapd.socket"].map(
    (name) => `/var/run/${name}`,
  ),
];

const GOVERNING = [
  ".nxs-personas",
  "nxs.yaml",
  "gateway.yaml",
  "CLAUDE.md",
  "AGENTS.md",
  ".claude",
];

export interface Tree {
  /** The workspace's folder, in the operation's worktree if it has one. */
  root: string;
  worktree: string | undefined;
  mayWrite: boolean;
  /** Further files and folders that govern the team. */
  governing: readonly string[];
  /** What else must be readable, wherever it lies. */
  needed: readonly string[];
}

const each = (effect: Rule["effect"], paths: readonly (string | undefined)[]): Rule[] =>
  paths.flatMap((path) => (path && isAbsolute(path) ? [{ path, effect }] : []));

export function defaultRules(
  storage: Storage,
  env: Environment,
  tree: Tree,
  npmrc: string,
): Rule[] {
  const { HOME = "/nonexistent", PATH = "" } = env;
  const top = tree.worktree ?? tree.root;
  const governing = [...GOVERNING, ".git"].map((name) => join(tree.root, name));
  // The sandbox has a /tmp of its own, and any of these may lie in the real one.
  const needed = [
    HOME,
    storage.root,
    dirname(programFile("nxc")),
    process.execPath,
    ...tree.needed,
  ];
  const programs = PATH.split(delimiter).filter((path) => !isWithin(top, path));
  return [
    ...each("reveal", [...needed, ...programs, packageOf(programFile("nxc"))]),
    ...each(tree.mayWrite ? "write" : "reveal", [top]),
    // A governing file that is new in a worktree has no effect there, and lands only with a person's approval.
    ...each("protect", [...governing, ...tree.governing]).filter(
      ({ path }) => !tree.worktree || existsSync(path),
    ),
    ...each("hide", [
      ...CREDENTIALS.map((name) => join(HOME, name)),
      ...CONFIGURED.map((name) => join(env.XDG_CONFIG_HOME || join(HOME, ".config"), name)),
      ...SERVICES,
      ...[
        env.SSH_AUTH_SOCK,
        env.XDG_RUNTIME_DIR,
        env.KUBECONFIG,
        env.GOOGLE_APPLICATION_CREDENTIALS,
      ],
    ]),
    ...Object.entries({ ...STAND_INS, ".npmrc": npmrc }).map(
      ([name, standIn]): Rule => ({ path: join(HOME, name), effect: "hide", standIn }),
    ),
  ];
}

/** The folder that holds the program and the packages that it loads. */
function packageOf(program: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? dirname(dirname(program));
}

/** Hides the workspace's state. These rules follow the declared ones, so that no setting exposes it by accident. */
export function stateRules({ files }: Storage, shared: readonly (string | undefined)[]): Rule[] {
  return [
    ...each("hide", [files.folder, files.own, files.volume, ...shared]),
    // Without its `.gitignore`, `git clean` would try to remove the folder.
    ...each("reveal", [files.commands, join(files.folder, ".gitignore")]),
  ];
}

export function declaredRules(settings: SandboxSettings, env: Environment, tree: Tree): Rule[] {
  const root = realPath(tree.root);
  const top = realPath(tree.worktree ?? root);
  const paths = (written: readonly string[] = []) =>
    written.map((path) => resolve(root, path.replace(/^~(?=\/|$)/, env.HOME ?? "~")));
  // A persona could replace a path inside the tree with a link to anywhere.
  const staysPut = (path: string) => !isWithin(top, path) || isWithin(top, realPath(path));
  const writable = paths(settings.write).filter(staysPut);
  for (const path of writable) if (!existsSync(path)) mkdirSync(path, { recursive: true });
  return [
    ...each("reveal", paths(settings.read).filter(staysPut)),
    ...each("write", writable),
    ...each("hide", paths(settings.denyRead)),
  ];
}
