import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROOT } from "./paths.mjs";

/**
 * Installs packages that the workspace must not depend on into a cache folder, once, and gives its
 * `node_modules`. `name` tells one set of versions from another. No install script runs.
 */
export function installOnDemand(name, dependencies) {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const folder = join(cache, "troupe", name);
  const mark = join(folder, "installed");
  if (!existsSync(mark)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies }));
    const flags = ["--no-audit", "--no-fund", "--ignore-scripts"];
    execFileSync("npm", ["install", ...flags], { cwd: folder, stdio: ["ignore", 2, 2] });
    writeFileSync(mark, "");
  }
  return join(folder, "node_modules");
}

/** The SDK is large and proprietary. Its version is the one in our `peerDependencies`. */
export function installClaudeAgentSdk() {
  const name = "@anthropic-ai/claude-agent-sdk";
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const version = peerDependencies[name];
  return installOnDemand(`claude-agent-sdk-${version}`, { [name]: version });
}
