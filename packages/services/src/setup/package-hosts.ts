import { dirname } from "node:path";
import type { Environment } from "@troupe/exec";
import { has, textOf } from "./test-command.js";

/** `lockfiles` and `configs` may name other hosts, and so may `variables`. */
const ECOSYSTEMS = [
  {
    marks: ["package.json"],
    // Native add-ons are compiled against headers from nodejs.org.
    hosts: ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org"],
    lockfiles: ["package-lock.json", "pnpm-lock.yaml", "yarn.lock"],
    configs: [".npmrc", ".yarnrc", ".yarnrc.yml"],
    variables: ["npm_config_registry", "NPM_CONFIG_REGISTRY"],
  },
  {
    marks: ["pyproject.toml", "requirements.txt", "setup.py"],
    hosts: ["pypi.org", "files.pythonhosted.org"],
    lockfiles: ["uv.lock", "poetry.lock"],
    configs: ["requirements.txt", ".config/pip/pip.conf", ".pip/pip.conf"],
    variables: ["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"],
  },
  {
    marks: ["Cargo.toml"],
    hosts: ["index.crates.io", "static.crates.io", "static.rust-lang.org"],
    lockfiles: [],
    configs: [".cargo/config.toml"],
    variables: [],
  },
  {
    marks: ["go.mod"],
    // The proxy redirects to Google's storage for large modules.
    hosts: ["proxy.golang.org", "sum.golang.org", "storage.googleapis.com"],
    lockfiles: [],
    configs: [],
    variables: ["GOPROXY"],
  },
];

/** The lines that say where something is fetched from, unlike those that link to a project's page. */
const DOWNLOAD = /^[^#;\n]*\b(resolved|tarball|url|(npm)?registry(server)?)\b.*$/gim;
const HOST = /https?:\/\/(?:[^\s/@"']*@)?([a-z\d][a-z\d.-]*)/gi;

/** The hosts that the project's package managers fetch from. Empty if it uses none that is known. */
export function packageHosts(root: string, env: Environment): string[] {
  const folders = foldersUpToRepository(root);
  const hosts = ECOSYSTEMS.filter(({ marks }) => marks.some((name) => has(root, name))).flatMap(
    ({ hosts, lockfiles, configs, variables }) => {
      const texts = [
        ...folders.flatMap((folder) => [...lockfiles, ...configs].map((it) => textOf(folder, it))),
        ...configs.map((name) => textOf(env.HOME ?? root, name)),
      ];
      const downloads = texts.flatMap((text) => withoutFunding(text).match(DOWNLOAD) ?? []);
      const addresses = [...downloads, ...variables.map((name) => env[name])].join("\n");
      return [
        ...hosts,
        ...[...addresses.matchAll(HOST)].map(([, host = ""]) => host.toLowerCase()),
      ];
    },
  );
  return [...new Set(hosts)];
}

/** Drops the funding links, which also have the key `url` in npm's lockfile. */
const withoutFunding = (text: string) => text.replace(/^\s*"url":.*$/gm, "");

function foldersUpToRepository(folder: string): string[] {
  const isTop = has(folder, ".git") || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...foldersUpToRepository(dirname(folder))];
}
