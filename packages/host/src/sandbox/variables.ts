// The environment of a sandboxed command: no secrets, and what its tools need to work there.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { looksSecret } from "@troupe/core";

type Variables = Record<string, string>;

/**
 * Each tool's download folder within the sandbox's cache. The person's own caches are not shared, since their tools
 * trust what is in them.
 */
const CACHES = {
  XDG_CACHE_HOME: "xdg",
  npm_config_cache: "npm",
  npm_package_config_node_gyp_devdir: "node-gyp",
  pnpm_config_store_dir: "pnpm",
  COREPACK_HOME: "corepack",
  YARN_CACHE_FOLDER: "yarn",
  YARN_GLOBAL_FOLDER: "yarn-global",
  BUN_INSTALL_CACHE_DIR: "bun",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  POETRY_CACHE_DIR: "poetry",
  GOCACHE: "go-build",
  GOPATH: "go",
  GOMODCACHE: "go/pkg/mod",
};

/** Browsers that the person has installed for tests, and that are only read. */
const BROWSERS = {
  PLAYWRIGHT_BROWSERS_PATH: ".cache/ms-playwright",
  CYPRESS_CACHE_FOLDER: ".cache/Cypress",
};

export function withoutSecretVariables(
  env: Variables,
  { secrets = [], allowed = [] }: Record<"secrets" | "allowed", readonly string[] | undefined>,
): Variables {
  const passes = ([name, value]: [string, string]) =>
    allowed.includes(name) || !(secrets.includes(name) || looksSecret(name, value));
  return Object.fromEntries(Object.entries(env).filter(passes));
}

export function withCaches(env: Variables, cache: string, tree: string): Variables {
  // pnpm 10 reads only npm's variables, and npm warns at each call of one that it does not know.
  const usesNpm =
    existsSync(join(tree, "package-lock.json")) && !existsSync(join(tree, "pnpm-lock.yaml"));
  const caches = { ...CACHES, ...(!usesNpm && { npm_config_store_dir: "pnpm" }) };
  const at = (folder: string, names: Variables) =>
    Object.entries(names).map(([name, path]) => [name, join(folder, path)] as const);
  const replaced = new Set(Object.keys(caches).map((name) => name.toUpperCase()));
  return Object.fromEntries([
    ...at(env.HOME ?? "/", BROWSERS).filter(([, path]) => existsSync(path)),
    ...Object.entries(env).filter(([name]) => !replaced.has(name.toUpperCase())),
    ...at(cache, caches),
    ["npm_config_update_notifier", "false"],
  ]);
}

export function withGitSettings(env: Variables, settings: Variables): Variables {
  const count = Number(env.GIT_CONFIG_COUNT) || 0;
  const added = Object.entries(settings).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${count + index}`, key],
    [`GIT_CONFIG_VALUE_${count + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(added), GIT_CONFIG_COUNT: `${count + added.length / 2}` };
}

/** Whether a proxy variable was removed along with the secrets. */
export const lostProxy = (outside: Variables, inside: Variables): boolean =>
  Object.keys(outside).some((name) => /^https?_proxy$/i.test(name) && !(name in inside));

const HARMLESS = /^\s*((@[\w.-]+:)?registry|cafile|strict-ssl|ignore-scripts|fund|audit)\s*=/;

/** The lines of the person's `.npmrc` that say where packages come from, and hold no credentials. */
export function harmlessNpmrc(home: string | undefined): string {
  const file = join(home ?? "/", ".npmrc");
  const lines = existsSync(file) ? readFileSync(file, "utf8").split(/\r?\n/) : [];
  return lines.filter((line) => HARMLESS.test(line) && !/\/\/[^/]*@/.test(line)).join("\n");
}
