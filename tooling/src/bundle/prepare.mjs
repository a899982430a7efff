// Builds the package before it is packed, or installed from a git URL. npm does both through
// `prepare`. pnpm runs that hook on every install in the checkout too, so its hook is `prepack`.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";

const { npm_execpath = "", npm_lifecycle_event } = process.env;
const hook = basename(npm_execpath).startsWith("pnpm") ? "prepack" : "prepare";

/** Output goes to stderr, because `npm pack` prints its result on stdout. */
function run(command, args) {
  const env = { ...process.env, CI: "true", TROUPE_DIST: "dist" };
  execFileSync(command, args, { stdio: ["ignore", 2, 2], env });
}

if (npm_lifecycle_event === hook) {
  if (!existsSync("node_modules/.pnpm")) {
    const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
    // The outer npm command's `--global` or `--dry-run` must not apply to installing the build's own tools.
    const local = ["--global=false", "--dry-run=false"];
    const install = [
      "install",
      "--frozen-lockfile",
      "--ignore-scripts",
      "--prod=false",
      "--global=false",
    ];
    run("npx", ["-y", ...local, packageManager, ...install]);
  }
  run(process.execPath, ["tooling/src/bundle/main.mjs", "--types"]);
}
